// Reads relocatable objects in nvcc's format, which Clang's older CUDA driver
// writes too. Such an object holds a fat binary of relocatable cubins and PTX,
// and with -dlto our bitcode beside that. Its constructor hands a callback to a
// function that the device link must supply.

#ifndef OFFLOAD_WRAPPER_INPUTS_NVCCOBJECTS_H
#define OFFLOAD_WRAPPER_INPUTS_NVCCOBJECTS_H

#include "wrapper/inputs/InputScan.h"

namespace offload {

/// Makes fat objects of those that no other device link has registered. CUDA's
/// device runtime is left to findDeviceRuntime().
void adoptNvccObjects(ScannedInputs &Found);

/// The one on the link line, or else the one in \p Archive. Null if there is
/// none.
Expected<FatObject *> findDeviceRuntime(ScannedInputs &Found,
                                        StringRef Archive);

/// Gives each module that has no image for one of \p Archs one from its bitcode
/// or PTX for an older GPU, as nvlink does.
void offerImagesFor(ScannedInputs &Found, ArrayRef<std::string> Archs);

/// Gives bytes to those of its images that can be linked for \p Target.
Error unpackImages(FatObject &Object, const DeviceTarget &Target,
                   ScannedInputs &Found);

/// The kernels and variables that its host code registers.
Expected<std::vector<HostEntry>> readNvccEntries(const FatObject &Object);
/// The same for any object, which need not have such code.
Expected<std::vector<HostEntry>> readNvccEntries(StringRef Object);

} // namespace offload

#endif

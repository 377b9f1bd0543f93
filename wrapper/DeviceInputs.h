// Writes out the images of a device link, where its tools can read them.

#ifndef OFFLOAD_WRAPPER_DEVICEINPUTS_H
#define OFFLOAD_WRAPPER_DEVICEINPUTS_H

#include "wrapper/MemberSelection.h"

namespace offload {

/// The files of one device link share a stem. This one lists the inputs of the
/// device linker.
std::string linkerListFile(StringRef Stem);

/// nvlink cannot read bitcode, so NVPTX has a second list, of all inputs, for
/// the optimizer.
std::string optimizerListFile(StringRef Stem);

/// The one of those two that has all the inputs.
std::string inputListFile(const DeviceTarget &Target, StringRef Stem);

Error writeDeviceInputs(const DeviceLink &Link, StringRef Stem);

} // namespace offload

#endif

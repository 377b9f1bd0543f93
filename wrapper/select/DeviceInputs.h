// The inputs of a device link, as files that its tools and steps can read.

#ifndef OFFLOAD_WRAPPER_SELECT_DEVICEINPUTS_H
#define OFFLOAD_WRAPPER_SELECT_DEVICEINPUTS_H

#include "wrapper/select/MemberSelection.h"

namespace offload {

/// The files of one device link share a stem. This one lists the inputs of the
/// device linker.
std::string linkerListFile(StringRef Stem);

/// Where that linker cannot read bitcode, a second list has all the inputs, for
/// the optimizer.
std::string optimizerListFile(StringRef Stem);

/// A third list is there only if the link is to make PTX.
std::string ptxListFile(StringRef Stem);

/// The one of the first two that has all the inputs.
std::string inputListFile(const DeviceTarget &Target, StringRef Stem);

/// What the optimizer and the assembler then make of the whole program.
std::string wholeAssemblyFile(StringRef Stem);
std::string wholeObjectFile(const DeviceTarget &Target, StringRef Stem);

/// Warnings for the PTX that was asked for, and that \p Links cannot make.
Strings findMissingPtx(ArrayRef<DeviceLink> Links);

Error writeDeviceInputs(const DeviceLink &Link, StringRef Stem);

struct DeviceFile {
  /// Its path, or "archive(member)".
  std::string Name;
  StringRef Bytes;
  bool IsMember = false;
};

/// The files of \p Paths. An archive gives those of its bitcode members that a
/// linker would take.
Expected<std::vector<DeviceFile>> readDeviceFiles(ArrayRef<std::string> Paths,
                                                  FileBytes &Memory);

} // namespace offload

#endif

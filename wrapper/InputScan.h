// Finds the device code in the files of a link.

#ifndef OFFLOAD_WRAPPER_INPUTSCAN_H
#define OFFLOAD_WRAPPER_INPUTSCAN_H

#include "bundler/FileBytes.h"
#include "bundler/OffloadPackage.h"
#include "wrapper/LinkLine.h"
#include <set>

namespace offload {

/// A host object or an archive member that carries relocatable device code.
struct Carrier {
  /// The object, or the archive that holds it.
  std::string Path;
  /// Empty unless it is in an archive.
  std::string Member;
  /// The file behind a thin archive's member.
  std::string MemberPath;
  /// Whether the linker takes it only when something refers to it.
  bool Lazy = false;
  /// Whether its archive has another member of the same name.
  bool HasNamesake = false;
  /// Whether it has kernels or variables to register.
  bool HasEntries = false;
  StringRef Bytes;
  Package Code;

  /// "k.o" or "libk.a(k.o)".
  std::string name() const;
  /// The image to link for \p Target, whatever its programming model.
  const DeviceImage *imageFor(const DeviceTarget &Target) const;
  bool has(OffloadKind Kind) const;
};

struct ScannedInputs {
  std::vector<Carrier> Carriers;
  /// The runtimes that the inputs' code needs, finished or relocatable.
  std::set<OffloadKind> Runtimes;
  /// Whether there is relocatable CUDA code in nvcc's format, which we leave
  /// alone.
  bool HasForeignCudaCode = false;
  FileBytes Memory;
};

/// Files that are missing or are not objects are left for the linker to judge.
Expected<ScannedInputs> scanInputs(ArrayRef<LinkFile> Files);

} // namespace offload

#endif

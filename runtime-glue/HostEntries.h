// Reads what a host file registers: its entry table, or the calls with which an
// object from Clang's older HIP driver registers itself.

#ifndef OFFLOAD_RUNTIME_GLUE_HOSTENTRIES_H
#define OFFLOAD_RUNTIME_GLUE_HOSTENTRIES_H

#include "bundler/DeviceTarget.h"
#include "support/files/ElfFile.h"

namespace offload {

struct HostEntry {
  OffloadKind Kind = OffloadKind::OFK_None;
  uint32_t Flags = 0;
  /// Zero for a kernel, or where it is not known.
  uint64_t Size = 0;
  /// The symbol in the device image.
  std::string Name;
  /// The global symbols that stand for it in a host object.
  Strings Shadows;
  /// Its host address in a linked file, unless the loader chooses that.
  uint64_t Address = 0;
  /// Its LayoutNotes.
  uint32_t Layout = 0;
  /// A variable of no size has the entry of a kernel. Only an object tells.
  bool IsEmptyVariable = false;
  /// Whether it is a const variable. Only an object tells.
  bool IsReadOnly = false;
};

/// For messages: "kernel 'k(int)'".
std::string describe(const HostEntry &Entry);

/// The table of an object, a bitcode file, or a linked program or library,
/// without the entries that name no symbol. Empty for a file that is neither
/// bitcode nor 64-bit little-endian ELF.
Expected<std::vector<HostEntry>> readEntryTable(StringRef Bytes);

/// The same for a table that severing has given another \p Name.
Expected<std::vector<HostEntry>> readEntrySection(StringRef Bytes,
                                                  StringRef Name);

/// (RegistrationCalls.cpp)
Expected<std::vector<HostEntry>> readRegistrationCalls(StringRef Bytes);
/// The same for Clang's relocatable CUDA code in nvcc's format. The entries
/// have no sizes.
Expected<std::vector<HostEntry>> readCudaRegistrationCalls(const ElfFile &File);

} // namespace offload

#endif

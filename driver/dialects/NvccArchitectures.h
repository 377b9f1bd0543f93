// nvcc's ways to name architectures: -arch, -code, -gencode and -dlto.

#ifndef OFFLOAD_DRIVER_DIALECTS_NVCCARCHITECTURES_H
#define OFFLOAD_DRIVER_DIALECTS_NVCCARCHITECTURES_H

#include "driver/dialects/NvccLine.h"
#include "driver/options/BuildRequest.h"
#include "driver/toolchain/sdks/Sdks.h"

namespace offload {

class NvccArchitectures {
public:
  /// \p Own has our options among \p Line's.
  static Expected<NvccArchitectures> read(const NvccLine &Line,
                                          const CommandLine &Own,
                                          const CudaSdk &Cuda, SourceGoal Goal,
                                          Strings &Warnings);

  bool hasLto() const { return HasLto; }
  /// Whether every code is PTX.
  bool isVirtual() const;
  /// Whether the user named none.
  bool isDefault() const { return IsDefault; }
  /// Our --offload-gencode options.
  Strings flags() const;
  /// The value of __CUDA_ARCH_LIST__.
  std::string listed() const;

private:
  void add(StringRef Virtual, ArrayRef<StringRef> Codes);
  void addAll(ArrayRef<std::string> Known, bool OnlyMajor);
  Error addGencode(StringRef Text);
  Error addArch(StringRef Arch, ArrayRef<StringRef> Codes, bool AsksForLto,
                SourceGoal Goal);
  Error check(ArrayRef<std::string> Known, const CudaSdk &Cuda) const;
  Error narrowTo(SourceGoal Goal);

  /// The codes for each virtual architecture.
  std::map<std::string, Strings> Table;
  bool HasLto = false, IsDefault = false;
};

} // namespace offload

#endif

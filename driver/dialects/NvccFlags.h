// The options of Clang and of the host compiler that stand for nvcc's.

#ifndef OFFLOAD_DRIVER_DIALECTS_NVCCFLAGS_H
#define OFFLOAD_DRIVER_DIALECTS_NVCCFLAGS_H

#include "driver/dialects/NvccArchitectures.h"
#include "driver/options/BuildRequest.h"

namespace offload {

/// None of the results has a phase or a file.
struct NvccFlags {
  const NvccLine &Line;
  const CudaSdk &Cuda;
  const NvccArchitectures &Archs;
  /// The last number of the toolkit's version.
  std::string Build;

  bool isRelocatable() const;
  /// Those that the user passes to the host compiler.
  Strings passedOn() const;

  /// For the host compiler, in nvcc's order.
  Strings forSource(InputKind Kind) const;
  Strings forLink() const;
  /// For the linker, after the inputs.
  Strings libraries() const;
  /// The folders that nvcc adds to the searches, as options.
  Strings toolkitHeaders() const;
  Strings toolkitLibraries() const;

  /// For CUDA sources and device links.
  Strings forClang(const HostTraits &Host, Strings &Warnings) const;
  NvccDialect dialect() const;

private:
  Strings macros(InputKind Kind) const;
};

} // namespace offload

#endif

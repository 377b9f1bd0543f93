// What one device image is, and which kernels it has.

#ifndef OFFLOAD_BUNDLER_IMAGECONTENTS_H
#define OFFLOAD_BUNDLER_IMAGECONTENTS_H

#include "bundler/DeviceTarget.h"
#include "support/files/FileBytes.h"

namespace llvm {
class Function;
} // namespace llvm

namespace offload {

enum class ImageFormat : uint8_t {
  Unknown,
  Cubin,
  Ptx,
  /// What nvcc -dlto makes, which only NVIDIA's tools can read.
  NvidiaIR,
  CodeObject,
  Bitcode,
  /// For a device that is a CPU.
  Elf,
  SpirV
};

StringRef formatName(ImageFormat Format);
/// What the vendors' tools expect a file of it to end in.
StringRef formatExtension(ImageFormat Format);

/// By its first bytes.
ImageFormat formatOf(StringRef Bytes);

struct ImageFacts {
  /// Without the kind, which only a container can tell.
  DeviceTarget Target;
  /// Whether it has yet to go through a device link.
  bool IsRelocatable = false;
};

Expected<ImageFacts> describeImage(StringRef Bytes);

/// Reads a file that a tool has just made. NVIDIA's tools do not notice if
/// their last write fails, as on a full disk, so a file that is empty, or is a
/// cubin or a fat binary without its end, is an error.
Expected<StringRef> readToolOutput(StringRef Path, FileBytes &Memory);

/// A figure is empty if the format does not record it.
struct KernelFacts {
  std::string Name;
  /// AMD's vector registers, or all of NVIDIA's.
  std::optional<uint64_t> Registers, ScalarRegisters;
  /// Registers that are spilled.
  std::optional<uint64_t> Spills;
  /// In bytes: for each thread, and for each block.
  std::optional<uint64_t> Stack, Shared;
  /// The machine code, or the text of PTX.
  std::optional<StringRef> Code;
  /// The size of each that the source declares.
  std::vector<uint64_t> Parameters;
};

Expected<std::vector<KernelFacts>> readKernels(StringRef Bytes);

/// The names of OpenMP's kernels start with this.
inline constexpr llvm::StringLiteral TargetRegionPrefix = "__omp_offloading_";

bool isKernel(const llvm::Function &F);

// What follows is shared among the readers.

class ElfFile;
struct Symbol;

// AmdCodeObject.cpp
ImageFacts describeCodeObject(const ElfFile &File);
Expected<std::vector<KernelFacts>> readCodeObjectKernels(const ElfFile &File);

// NvidiaImages.cpp
ImageFacts describeCubin(const ElfFile &File);
Expected<std::vector<KernelFacts>> readCubinKernels(const ElfFile &File);
/// What follows .target, or empty if \p Text is not PTX.
StringRef ptxTarget(StringRef Text);
std::vector<KernelFacts> readPtxKernels(StringRef Text);
std::vector<Symbol> readPtxVariables(StringRef Text);

} // namespace offload

#endif

// What a command asks for, in whichever compiler's spelling it arrived. The
// planner turns it into one graph.

#ifndef OFFLOAD_DRIVER_OPTIONS_BUILDREQUEST_H
#define OFFLOAD_DRIVER_OPTIONS_BUILDREQUEST_H

#include "driver/options/CommandLine.h"

namespace offload {

enum class InputKind : uint8_t {
  Assembly,
  C,
  Cxx,
  Cuda,
  Ptx,
  Cubin,
  FatBinary,
  /// An object or a library.
  Linkable
};

/// What each source is to become.
enum class SourceGoal : uint8_t {
  Dependencies,
  Preprocessed,
  Ptx,
  Cubin,
  FatBinary,
  Object
};

struct RequestedInput {
  std::string Path;
  InputKind Kind = InputKind::Linkable;
  /// "-" is standard output. Empty if only the link or the archive reads it.
  std::string Output;
  /// Empty if none is wanted.
  std::string DependencyFile;
  /// The target of that file's rule, as make reads it.
  std::string DependencyTarget;
  /// Whether the toolkit's own nvcc compiles it.
  bool GoesToNvcc = false;
};

struct RequestedLink {
  std::string Output;
  /// The host compiler, and the options that it gets ahead of the inputs.
  Strings Driver;
  /// The linker's own options and libraries, which follow the inputs.
  Strings Libraries;
  /// Whether relocatable device code is linked first.
  bool LinksDeviceCode = true;
};

struct RequestedArchive {
  std::string Output;
  /// The archiver and its options.
  Strings Command;
};

struct BuildRequest {
  /// Our options and Clang's. Clang says what its own inputs become, and how
  /// they are linked. The CUDA sources below get its options too.
  std::unique_ptr<CommandLine> Line;

  // The rest is what Clang's options cannot say.

  std::vector<RequestedInput> Inputs;
  SourceGoal Goal = SourceGoal::Object;
  /// Such as -MD and -MP.
  Strings DependencyOptions;
  /// Programs and their options, which lack only the goal and the files.
  Strings CCompiler, CxxCompiler, Nvcc;
  /// An option that takes the place of the goal, for a product that only nvcc
  /// can make.
  std::string NvccPhase;
  std::optional<RequestedLink> Link;
  std::optional<RequestedArchive> Archive;
  /// A program and its arguments, to run once all else has succeeded.
  Strings Run;
};

} // namespace offload

#endif

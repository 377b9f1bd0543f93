// Optimizes and compiles parts, with the passes and options of a linker's LTO.
// It builds LLVM's own LTO pipeline, but does not go through lto::backend(),
// which sets up a target for each module and has no hooks around single passes.

#ifndef OFFLOAD_WRAPPER_COMPILE_PARTCOMPILER_H
#define OFFLOAD_WRAPPER_COMPILE_PARTCOMPILER_H

#include "wrapper/compile/CodeOptions.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace offload {

struct CompiledPart {
  /// An object, or PTX. Empty after an error.
  std::string Bytes;
  /// Its warnings and errors.
  Strings Messages;
};

/// Setting up a target takes as long as compiling a small kernel, so one of
/// these serves many parts.
class PartCompiler {
public:
  /// The tuning must have been applied.
  static Expected<PartCompiler> create(const CodeOptions &Options);
  PartCompiler(PartCompiler &&) noexcept;
  ~PartCompiler();

  /// \p Bitcode is a PartModule's.
  Expected<CompiledPart> compile(StringRef Bitcode);

private:
  PartCompiler();

  std::unique_ptr<llvm::TargetMachine> Machine;
  unsigned Level = 0;
  bool Warns = true, WritesAssembly = false;
};

} // namespace offload

#endif

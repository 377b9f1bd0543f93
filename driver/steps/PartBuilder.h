// Turns the bitcode of parts into objects for the device linker.

#ifndef OFFLOAD_DRIVER_STEPS_PARTBUILDER_H
#define OFFLOAD_DRIVER_STEPS_PARTBUILDER_H

#include "wrapper/compile/PartCompiler.h"

namespace offload {

struct PartTools {
  CodeOptions Options;
  /// The command that makes an object of PTX, but for its files.
  Strings Assembler;
};

inline auto fieldsOf(PartTools &T) { return std::tie(T.Options, T.Assembler); }

class PartBuilder {
public:
  explicit PartBuilder(const PartTools &Tools) : Tools(Tools) {}

  /// The assembler's files have names that start with \p Scratch.
  Expected<CompiledPart> build(StringRef Bitcode, StringRef Scratch);

private:
  Error assemble(CompiledPart &Result, StringRef Scratch) const;

  const PartTools &Tools;
  std::optional<PartCompiler> Compiler;
};

} // namespace offload

#endif

// Turns the bitcode of parts into objects for the device linker.

#ifndef OFFLOAD_DRIVER_ACTION_PARTBUILDER_H
#define OFFLOAD_DRIVER_ACTION_PARTBUILDER_H

#include "support/process/Descriptor.h"
#include "wrapper/compile/PartCompiler.h"

namespace offload {

struct PartTools {
  CodeOptions Options;
  /// The command that makes an object of LLVM's assembly, but for its files.
  /// Empty if LLVM writes objects.
  Strings Assembler;
};

inline auto fieldsOf(PartTools &T) { return std::tie(T.Options, T.Assembler); }

class PartBuilder {
public:
  explicit PartBuilder(PartTools Tools);

  /// The assembler's files have names that start with \p Scratch. What LLVM
  /// prints counts among the messages.
  Expected<CompiledPart> build(StringRef Bitcode, StringRef Scratch);

private:
  Expected<CompiledPart> compile(StringRef Bitcode);
  Error assemble(CompiledPart &Result, StringRef Scratch) const;

  PartTools Tools;
  std::optional<PartCompiler> Compiler;
  /// It is never emptied. LLVM says some things only for the first part that
  /// they apply to.
  Descriptor Printed;
};

} // namespace offload

#endif

// Turns the bitcode of a link's parts into objects for the device linker.

#ifndef OFFLOAD_DRIVER_ACTION_PARTBUILDER_H
#define OFFLOAD_DRIVER_ACTION_PARTBUILDER_H

#include "support/process/Descriptor.h"
#include "wrapper/compile/PartCompiler.h"

namespace offload {

struct LinkTools {
  CodeOptions Options;
  /// The command that makes an object of LLVM's assembly, but for its files.
  /// Empty if LLVM writes objects.
  Strings Assembler;
};

inline auto fieldsOf(LinkTools &T) { return std::tie(T.Options, T.Assembler); }

class PartBuilder {
public:
  explicit PartBuilder(LinkTools Tools);

  /// The assembler's files have names that start with \p Scratch. What LLVM
  /// prints counts among the messages.
  Expected<CompiledPart> build(StringRef Bitcode, StringRef Scratch);

private:
  Expected<CompiledPart> compile(StringRef Bitcode);
  Error assemble(CompiledPart &Result, StringRef Scratch) const;

  LinkTools Tools;
  std::optional<PartCompiler> Compiler;
  /// It is never emptied. LLVM says some things only for the first part that
  /// they apply to.
  Descriptor Printed;
};

} // namespace offload

#endif

// What a link asks of the optimizer and the code generator.

#ifndef OFFLOAD_WRAPPER_COMPILE_CODEOPTIONS_H
#define OFFLOAD_WRAPPER_COMPILE_CODEOPTIONS_H

#include "bundler/targets/TargetRules.h"
#include <tuple>

namespace offload {

struct CodeOptions {
  std::string Triple, Processor;
  Strings Features;
  /// The values of -mllvm, which hold for a whole process.
  Strings Tuning;
  unsigned Level = 2, CodegenLevel = 2;
  bool Warns = true;

  /// The triple must be one that we know.
  const TargetRules &rules() const;
};

inline auto fieldsOf(CodeOptions &Options) {
  return std::tie(Options.Triple, Options.Processor, Options.Features,
                  Options.Tuning, Options.Level, Options.CodegenLevel,
                  Options.Warns);
}

/// Hands the tuning to LLVM. Call it once in a process.
Error applyTuning(const CodeOptions &Options);

} // namespace offload

#endif

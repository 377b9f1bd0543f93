#include "wrapper/compile/CodeOptions.h"
#include "support/files/Arguments.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

const TargetRules &CodeOptions::rules() const {
  return *TargetRules::ofTriple(llvm::Triple(Triple));
}

Error applyTuning(const CodeOptions &Options) {
  // Linkers take these too.
  static const codegen::RegisterCodeGenFlags Flags;
  std::vector<const char *> Argv = {"offload-clang"};
  append_range(Argv, pointersTo(Options.Tuning));
  if (!cl::ParseCommandLineOptions(static_cast<int>(Argv.size()), Argv.data(),
                                   "", &errs()))
    return createStringError("invalid -mllvm option");
  return Error::success();
}

} // namespace offload

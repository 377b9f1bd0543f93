#include "wrapper/compile/CodeOptions.h"
#include "bundler/files/Arguments.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace offload {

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

#include "driver/toolchain/ToolOptions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

bool isTuningOption(StringRef Option) {
  static const Regex NoPath("^(-?[0-9.]*|true|false)$", Regex::IgnoreCase),
      TakesWord("-(strategy|mode|rule|use-native|builtin|outliner|branch|"
                "reflect-add)$");
  auto [Name, Value] = Option.ltrim('-').split('=');
  if (!NoPath.match(Value) && !TakesWord.match(Name))
    return false;
  return any_of(std::array{"amd", "nvptx-", "nvvm-", "x86-", "inline",
                           "unroll-", "enable-", "disable-", "openmp-opt-",
                           "slp-", "lsr-", "vectorize-", "pragma-unroll-"},
                [&](StringRef Start) { return Name.starts_with(Start); }) &&
         none_of(std::array{"print", "dump", "file", "dir", "path", "stats",
                            "time", "debug", "replay", "output", "verbose",
                            "remark"},
                 [&](StringRef Part) { return Name.contains(Part); });
}

bool touchesNoFile(StringRef Arg) {
  static const Regex Known(
      "^(--?(O[0-9]|m64|[cgmovw]|output-file|(gpu-name|arch|compile-only|"
      "opt-level|verbose|maxrregcount|maxntid|minnctapersm|fmad|dlcm|dscm|"
      "lineinfo|generate-line-info|device-debug|dont-merge-basicblocks|"
      "return-at-end|warn-[a-z-]+|Werror|warning-as-error|disable-warnings|"
      "suppress-[a-z-]+|register-usage-level|allow-expensive-optimizations|"
      "flavor|no-undefined|shared|(no-)?whole-archive|lto-partitions|"
      "lto-(CG)?O[0-9]|gc-sections|strip-all|strip-debug|always|offload-step|"
      "64|create|compress(-all|-mode)?|cmdline|ident|debug|device-c|link|"
      "target|processor|(codegen-)?level|feature)(=.*)?|plugin-opt=(O[0-9]|"
      "mcpu=.*|-mattr=.*)|L.*)|"
      "--|gnu|elf64_amdgpu|sm_[0-9]+[a-z]?|[0-9]+)$");
  StringRef Tuning = Arg.ltrim('-');
  if (Tuning.consume_front("plugin-opt=-") || Tuning.consume_front("mllvm="))
    if (isTuningOption(Tuning))
      return true;
  return Known.match(Arg);
}

StringRef variableThatWritesFile() {
  for (StringRef Name : {"LLD_REPRODUCE", "DUMP_KNOBS_TO_FILE"})
    if (sys::Process::GetEnv(Name))
      return Name;
  return "";
}

} // namespace offload

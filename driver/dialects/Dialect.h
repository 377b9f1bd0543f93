// Other compilers' command lines, turned into ours.

#ifndef OFFLOAD_DRIVER_DIALECTS_DIALECT_H
#define OFFLOAD_DRIVER_DIALECTS_DIALECT_H

#include "driver/options/CommandLine.h"

namespace offload {

struct Translation {
  /// To run in order. Those of the driver start with driverPath().
  std::vector<Strings> Commands;
  /// Files to remove before the commands run, and those to remove after.
  Strings Stale, Temporaries;
  /// For standard output, before any command runs.
  std::string Text;
  Strings Warnings;
  /// What starts each command if it is to be printed, or empty.
  StringRef Echo;
  bool IsDryRun = false;
};

/// \p Args are without the program.
Expected<Translation> translateNvcc(ArrayRef<std::string> Args);
Expected<Translation> translateHipcc(ArrayRef<std::string> Args);

/// The path of offload-clang++.
std::string driverPath();

/// The architectures of this machine's GPUs, a line each. \p Vendor is amdgpu
/// or nvptx.
std::string installedGpus(StringRef Vendor);
/// \p Text as a shell would split it, without expansions.
Strings wordsOf(StringRef Text);
Strings wordsOfVariable(StringRef Name);
/// Takes one of Clang's options, with its values, off the front of \p Args.
std::pair<unsigned, Strings> takeClangOption(ArrayRef<std::string> &Args);

/// \p Drive runs a command of the driver's in this process.
Expected<int>
runTranslation(StringRef Program, const Translation &Work,
               llvm::function_ref<Expected<int>(ArrayRef<const char *>)> Drive);

/// Warns of nvcc's options in a command for Clang.
void warnOfNvccOptions(const CommandLine &Line);

} // namespace offload

#endif

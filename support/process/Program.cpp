#include "support/process/Program.h"
#include "support/files/Arguments.h"
#include "support/process/MemoryFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <fcntl.h>
#include <sys/mman.h>

using namespace llvm;

namespace offload {

/// The shell's status for a command that could not be run.
static constexpr int CannotRun = 127;

const std::string &ownPath() {
  static const std::string Path =
      sys::fs::getMainExecutable("offload-clang", nullptr);
  return Path;
}

bool canRun(StringRef Program) {
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  return Path && sys::fs::can_execute(*Path);
}

Error execute(ArrayRef<std::string> Command) {
  SmallVector<const char *, 0> Argv = pointersTo(Command);
  Argv.push_back(nullptr);
  ::execvp(Argv[0], const_cast<char **>(Argv.data()));
  return createStringError("cannot run '" + Command[0] +
                           "': " + errnoAsErrorCode().message());
}

static Error executeWithResponseFile(ArrayRef<std::string> Command) {
  std::vector<StringRef> Args(Command.begin(), Command.end());
  if (sys::commandLineFitsWithinSystemLimits(Args[0], Args))
    return execute(Command);
  Descriptor List(::memfd_create("arguments", 0));
  if (Error E = writeResponseFile(pathOf(List), Command.drop_front()))
    return E;
  return execute({Command[0], "@" + pathOf(List)});
}

int executeTool(ArrayRef<std::string> Command, bool TakesResponseFile) {
  std::string Problem = toString(
      TakesResponseFile ? executeWithResponseFile(Command) : execute(Command));
  errs() << "error: " << Problem << '\n';
  return CannotRun;
}

Captured runProgram(ArrayRef<std::string> Command, bool KeepsOutputApart) {
  return captureFork([&] {
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (!KeepsOutputApart)
      ::dup2(STDERR_FILENO, STDOUT_FILENO);
    return executeTool(Command);
  });
}

} // namespace offload

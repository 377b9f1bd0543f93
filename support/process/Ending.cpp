#include "support/process/Ending.h"
#include "llvm/ADT/StringExtras.h"
#include <csignal>
#include <cstring>
#include <sys/wait.h>

using namespace llvm;

namespace offload {

Ending Ending::ofWaitStatus(int Raw) {
  return {WIFEXITED(Raw) ? WEXITSTATUS(Raw) : 0,
          WIFSIGNALED(Raw) ? WTERMSIG(Raw) : 0};
}

std::string Ending::text() const {
  if (!Signal)
    return "failed with exit code " + itostr(Status);
  return "was ended by signal " + itostr(Signal) + " (" + ::strsignal(Signal) +
         ")";
}

std::string Ending::advice() const {
  std::string Lines;
  if (Signal == SIGKILL)
    Lines = "\n  the kernel sends that when memory runs out; try fewer jobs, "
            "as with --offload-jobs=1";
  return Lines + "\n  to reproduce it, end the command with '-### 2>&1 | sh "
                 "-ex', which stops at that job and keeps its files";
}

} // namespace offload

#include "support/process/Descendants.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <set>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {

static std::set<pid_t> children() {
  std::set<pid_t> All;
  if (auto List = MemoryBuffer::getFileAsStream("/proc/thread-self/children"))
    for (StringRef Word : split((*List)->getBuffer(), ' '))
      if (pid_t Child = 0; to_integer(Word, Child))
        All.insert(Child);
  return All;
}

void endProcessTrees(ArrayRef<pid_t> Jobs) {
  if (Jobs.empty())
    return;
  // We may have inherited children from a shell. From here on, what a job
  // leaves behind becomes our child too.
  std::set<pid_t> Known = children(), Left(Jobs.begin(), Jobs.end());
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (pid_t Job : Jobs)
    ::kill(Job, SIGTERM);
  auto Deadline = std::chrono::steady_clock::now() + 2s;
  while (!Left.empty()) {
    std::this_thread::sleep_for(1ms);
    std::erase_if(Left, [&](pid_t Each) {
      if (std::chrono::steady_clock::now() > Deadline)
        ::kill(Each, SIGKILL);
      return ::waitpid(Each, nullptr, WNOHANG) != 0;
    });
    for (pid_t Orphan : children()) {
      if (Known.insert(Orphan).second) {
        ::kill(Orphan, SIGTERM);
        Left.insert(Orphan);
      }
    }
  }
}

} // namespace offload

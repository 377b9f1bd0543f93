#include "driver/exec/Apart.h"
#include "driver/exec/Child.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;

namespace offload {

Ending runApart(function_ref<int()> Work) {
  outs().flush();
  pid_t Parent = ::getpid(), Copy = ::fork();
  if (Copy == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    leave(::getppid() == Parent ? Work() : 1);
  }
  int Status = 0;
  if (Copy < 0 || sys::RetryAfterSignal(-1, ::waitpid, Copy, &Status, 0) < 0)
    return {0, SIGKILL};
  return {WIFEXITED(Status) ? WEXITSTATUS(Status) : 0,
          WIFSIGNALED(Status) ? WTERMSIG(Status) : 0};
}

Ending runProgram(const Job &Work, const Descriptor &Out,
                  const Descriptor &Err) {
  return runApart([&] {
    ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    ::dup2(Out.get(), STDOUT_FILENO);
    ::dup2(Err.get(), STDERR_FILENO);
    return executeTool(Work);
  });
}

void useHugePages() {
  constexpr int Reserve = 512 << 20, LargestInHeap = 4 << 20;
  ::mallopt(M_MMAP_THRESHOLD, LargestInHeap);
  ::mallopt(M_TRIM_THRESHOLD, 2 * Reserve);
  ::mallopt(M_TOP_PAD, Reserve);
  // One large request makes the heap grow by the reserve, which stays untouched
  // until it is used.
  auto *Start = static_cast<char *>(::sbrk(0));
  void *volatile Block = ::malloc(LargestInHeap / 2);
  ::free(Block);
  ::madvise(Start, static_cast<char *>(::sbrk(0)) - Start, MADV_HUGEPAGE);
  ::mallopt(M_TOP_PAD, LargestInHeap);
}

void leave(int Status) {
  outs().flush();
  std::fflush(nullptr);
  ::_exit(Status);
}

void leaveLike(Ending Other) {
  if (Other.Signal) {
    ::signal(Other.Signal, SIG_DFL);
    ::raise(Other.Signal);
  }
  leave(Other.Signal ? 1 : Other.Status);
}

void keepMessagesApart() {
  std::string SoFar = contentOf(STDERR_FILENO);
  ::dup2(memoryFile().get(), STDERR_FILENO);
  errs() << SoFar;
}

void discardMessages() {
  for (int Stream : {STDOUT_FILENO, STDERR_FILENO}) {
    std::ignore = ::ftruncate(Stream, 0);
    ::lseek(Stream, 0, SEEK_SET);
  }
}

} // namespace offload

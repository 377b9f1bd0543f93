#include "support/process/Fork.h"
#include "support/process/MemoryFile.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;

namespace offload {

static void flushStreams() {
  outs().flush();
  std::fflush(nullptr);
}

Ending runInFork(function_ref<int()> Work) {
  outs().flush();
  pid_t Parent = ::getpid(), Copy = ::fork();
  if (Copy == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    leave(::getppid() == Parent ? Work() : 1);
  }
  int Status = 0;
  if (Copy < 0 || sys::RetryAfterSignal(-1, ::waitpid, Copy, &Status, 0) < 0)
    return {0, SIGKILL};
  return Ending::ofWaitStatus(Status);
}

Captured captureFork(function_ref<int()> Work) {
  Descriptor Out = memoryFile(), Err = memoryFile();
  Ending End = runInFork([&] {
    ::dup2(Out.get(), STDOUT_FILENO);
    ::dup2(Err.get(), STDERR_FILENO);
    return Work();
  });
  return {End, contentOf(Out.get()), contentOf(Err.get())};
}

void leave(int Status) {
  flushStreams();
  ::_exit(Status);
}

void leaveLike(Ending Other) {
  if (Other.Signal) {
    flushStreams();
    ::signal(Other.Signal, SIG_DFL);
    ::raise(Other.Signal);
  }
  leave(Other.Signal ? 1 : Other.Status);
}

std::pair<std::string, std::string> printedSoFar() {
  flushStreams();
  return {contentOf(STDOUT_FILENO), contentOf(STDERR_FILENO)};
}

uint64_t bytesPrinted() {
  flushStreams();
  return ::lseek(STDOUT_FILENO, 0, SEEK_END) +
         ::lseek(STDERR_FILENO, 0, SEEK_END);
}

bool printIntoMemory() {
  return ::dup2(memoryFile().get(), STDOUT_FILENO) >= 0 &&
         ::dup2(memoryFile().get(), STDERR_FILENO) >= 0;
}

void forkMessages() {
  auto [Out, Err] = printedSoFar();
  printIntoMemory();
  outs() << Out;
  errs() << Err;
}

void discardMessages() {
  flushStreams();
  for (int Stream : {STDOUT_FILENO, STDERR_FILENO}) {
    std::ignore = ::ftruncate(Stream, 0);
    ::lseek(Stream, 0, SEEK_SET);
  }
}

} // namespace offload

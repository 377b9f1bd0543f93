#include "driver/exec/process/Child.h"
#include "bundler/files/Arguments.h"
#include "bundler/files/FileBytes.h"
#include "driver/exec/process/Apart.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Program.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

using namespace llvm;

namespace offload {

/// The shell's status for a command that could not be run.
static constexpr int CannotRun = 127;

static Error systemError(const Twine &What) {
  return createStringError(What + ": " + errnoAsErrorCode().message());
}

Descriptor memoryFile() {
  return Descriptor(::memfd_create("job", MFD_CLOEXEC));
}

std::string pathOf(const Descriptor &File) {
  return "/proc/self/fd/" + std::to_string(File.get());
}

std::string contentOf(int File) {
  FileBytes Memory;
  return expectedToOptional(Memory.read("/proc/self/fd/" + Twine(File)))
      .value_or("")
      .str();
}

bool canRun(StringRef Program) {
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  return Path && sys::fs::can_execute(*Path);
}

Error execute(ArrayRef<std::string> Command) {
  SmallVector<const char *, 0> Argv = pointersTo(Command);
  Argv.push_back(nullptr);
  ::execvp(Argv[0], const_cast<char **>(Argv.data()));
  return systemError("cannot run '" + Command[0] + "'");
}

static Error executeWithResponseFile(const Job &Work) {
  std::vector<StringRef> Args(Work.Command.begin(), Work.Command.end());
  if (!Work.TakesResponseFile ||
      sys::commandLineFitsWithinSystemLimits(Args[0], Args))
    return execute(Work.Command);
  Descriptor List(::memfd_create("arguments", 0));
  if (Error E =
          writeResponseFile(pathOf(List), ArrayRef(Work.Command).drop_front()))
    return E;
  return execute({Work.Command[0], "@" + pathOf(List)});
}

int executeTool(const Job &Work) {
  std::string Problem = toString(executeWithResponseFile(Work));
  errs() << "error: " << Problem << '\n';
  return CannotRun;
}

Expected<Child> Child::start(const Job &Work, JobRunner Run, StringRef Stdin,
                             const sigset_t &Mask) {
  Child Started;
  Started.Out = memoryFile();
  Started.Err = memoryFile();
  Started.Notes = memoryFile();
  int Ends[2] = {-1, -1};
  if (!Started.Out || !Started.Err || !Started.Notes ||
      ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return systemError("cannot start a job");
  Started.Channel = Descriptor(Ends[0]);
  Descriptor FarEnd(Ends[1]);

  outs().flush();
  Started.Pid = ::fork();
  if (Started.Pid < 0)
    return systemError("cannot start a job");
  if (Started.Pid > 0)
    return Started;

  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  ::sigprocmask(SIG_SETMASK, &Mask, nullptr);
  ::dup2(Started.Out.get(), STDOUT_FILENO);
  ::dup2(Started.Err.get(), STDERR_FILENO);
  if (!Stdin.empty())
    ::dup2(::open(Stdin.str().c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  Started.Channel = Descriptor();
  leave(
      Run(Work, Supervisor(Work, std::move(FarEnd), std::move(Started.Notes))));
}

std::optional<Request> Child::readRequest() {
  Request What{};
  if (::read(Channel.get(), &What, 1) == 1)
    return What;
  Channel = Descriptor();
  return std::nullopt;
}

void Child::answer(bool GoOn) const {
  char Byte = GoOn ? 1 : 0;
  ::send(Channel.get(), &Byte, 1, MSG_NOSIGNAL);
}

static std::chrono::microseconds durationOf(timeval Time) {
  return std::chrono::seconds(Time.tv_sec) +
         std::chrono::microseconds(Time.tv_usec);
}

std::optional<JobResult> Child::reap(bool Wait) {
  int Status = 0;
  rusage Usage{};
  pid_t Ended = sys::RetryAfterSignal(-1, ::wait4, Pid, &Status,
                                      Wait ? 0 : WNOHANG, &Usage);
  if (Ended == 0)
    return std::nullopt;
  std::string Problem;
  if (Ended < 0)
    Problem =
        toString(systemError("error: cannot learn how a job ended")) + '\n';
  return JobResult{Ended < 0 ? Ending{.Status = 1}
                             : Ending::ofWaitStatus(Status),
                   contentOf(Out.get()),
                   contentOf(Err.get()) + Problem,
                   contentOf(Notes.get()),
                   static_cast<uint64_t>(Usage.ru_maxrss) << 10,
                   durationOf(Usage.ru_utime),
                   durationOf(Usage.ru_stime)};
}

} // namespace offload

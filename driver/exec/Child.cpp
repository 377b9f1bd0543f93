#include "driver/exec/Child.h"
#include "support/process/Fork.h"
#include "support/process/MemoryFile.h"
#include "llvm/Support/Errno.h"
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

using namespace llvm;

namespace offload {

static Error systemError(const Twine &What) {
  return createStringError(What + ": " + errnoAsErrorCode().message());
}

Expected<Child> Child::start(const Job &Work, JobRunner Run, StringRef Stdin,
                             const sigset_t &Mask) {
  Child Started;
  Started.Out = memoryFile();
  Started.Err = memoryFile();
  Started.Events = memoryFile();
  int Ends[2] = {-1, -1};
  if (!Started.Out || !Started.Err || !Started.Events ||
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
  if (Work.Kind != JobKind::Run) {
    ::dup2(Started.Out.get(), STDOUT_FILENO);
    ::dup2(Started.Err.get(), STDERR_FILENO);
  }
  if (!Stdin.empty())
    ::dup2(::open(Stdin.str().c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  Started.Channel = Descriptor();
  leave(Run(Work,
            Supervisor(Work, std::move(FarEnd), std::move(Started.Events))));
}

std::optional<Request> Child::readRequest() {
  Request What{};
  if (::read(Channel.get(), &What, 1) == 1)
    return What;
  Channel = Descriptor();
  return std::nullopt;
}

void Child::answer(Answer Given) const {
  ::send(Channel.get(), &Given, 1, MSG_NOSIGNAL);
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
  JobResult Result{
      {Ended < 0 ? Ending{.Status = 1} : Ending::ofWaitStatus(Status),
       contentOf(Out.get()), contentOf(Err.get()) + Problem}};
  Result.Memory = static_cast<uint64_t>(Usage.ru_maxrss) << 10;
  Result.UserTime = durationOf(Usage.ru_utime);
  Result.SystemTime = durationOf(Usage.ru_stime);
  std::string Logged = contentOf(Events.get());
  for (codec::Reader From(Logged); !From.atEnd() && !From.failed();) {
    JobEvent Event;
    From.read(Event);
    if (auto *Line = std::get_if<std::string>(&Event))
      Result.Notes.push_back(std::move(*Line));
    else if (const auto *Mark = std::get_if<StageMark>(&Event))
      Result.Stages.push_back(*Mark);
    else if (auto *Task = std::get_if<TaskMark>(&Event))
      Result.Tasks.push_back(std::move(*Task));
    else if (auto *Use = std::get_if<StageUse>(&Event))
      Result.Uses.push_back(std::move(*Use));
    else if (auto *Lost = std::get_if<Loss>(&Event))
      Result.Losses.push_back(std::move(*Lost));
  }
  return Result;
}

} // namespace offload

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
  Started.Mailbox = memoryFile();
  int Ends[2] = {-1, -1};
  if (!Started.Out || !Started.Err || !Started.Events || !Started.Mailbox ||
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
  leave(Run(Work, Supervisor(Work, std::move(FarEnd), std::move(Started.Events),
                             std::move(Started.Mailbox))));
}

std::optional<Message> Child::readRequest() {
  if (Message New; ::read(Channel.get(), &New, sizeof(New)) == sizeof(New))
    return Asked = New;
  Channel = Descriptor();
  return std::nullopt;
}

std::vector<Job> Child::subjobs() const {
  return decode<std::vector<Job>>(contentOf(Mailbox.get()))
      .value_or(std::vector<Job>());
}

void Child::answer(unsigned Count) const {
  Message Given{Asked.What, Asked.Asker, Count};
  ::send(Channel.get(), &Given, sizeof(Given), MSG_NOSIGNAL);
}

void Child::answer(const SubjobResults &Results) const {
  answer(!Results.empty() &&
         !errorToBool(writeFile(pathOf(Mailbox), encode(Results))));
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
    else if (auto *Use = std::get_if<StageUse>(&Event))
      Result.Uses.push_back(std::move(*Use));
    else if (auto *Lost = std::get_if<Loss>(&Event))
      Result.Losses.push_back(std::move(*Lost));
    else if (auto *Premises = std::get_if<EncodedPremises>(&Event))
      Result.Premises.push_back(std::move(*Premises));
  }
  return Result;
}

} // namespace offload

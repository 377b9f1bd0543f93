#include "driver/exec/Supervisor.h"
#include "support/process/MemoryFile.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"
#include <chrono>
#include <csignal>

using namespace llvm;

namespace offload {

unsigned Supervisor::ask(Request What, unsigned Count) const {
  Message Said{What, ::getpid(), Count};
  if (::write(Channel.get(), &Said, sizeof(Said)) != sizeof(Said) ||
      What == Request::Idle)
    return 0;
  while (sys::RetryAfterSignal(-1, ::read, Channel.get(), &Said,
                               sizeof(Said)) == sizeof(Said))
    if (Said.Asker == ::getpid())
      return Said.Count;
  return 0;
}

SubjobResults Supervisor::runSubjobs(ArrayRef<Job> Jobs) const {
  std::optional<SubjobResults> Results;
  if (!errorToBool(writeFile(pathOf(Mailbox), encode(Jobs))) &&
      ask(Request::Subjobs))
    Results = decode<SubjobResults>(contentOf(Mailbox.get()));
  // To go on without them would make the output depend on the machine.
  if (!Results)
    leaveLike({.Signal = SIGKILL});
  return std::move(*Results);
}

void Supervisor::awaitFile(StringRef Path) const {
  if (!Path.empty() && Path == Work.Stub
          ? ask(Request::Stub)
          : !is_contained(Work.LateInputs, Path) || awaitLateInputs())
    return;
  sys::RunInterruptHandlers(); // Removes half-written outputs.
  ::_exit(0);
}

void Supervisor::whileIdle(function_ref<void()> Wait) const {
  ask(Request::Idle);
  Wait();
  ask(Request::Slot);
}

void Supervisor::log(const JobEvent &Event) const {
  std::string Bytes = encode(Event);
  std::ignore = ::write(Events.get(), Bytes.data(), Bytes.size());
}

void Supervisor::note(const Twine &Line) const { log(Line.str()); }

void Supervisor::enter(CompileStage Stage) const {
  log(StageMark{Stage,
                std::chrono::steady_clock::now().time_since_epoch().count()});
}

} // namespace offload

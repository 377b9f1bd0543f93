#include "driver/exec/Supervisor.h"
#include "llvm/Support/Signals.h"
#include <chrono>

using namespace llvm;

namespace offload {

int64_t steadyTicks() {
  return std::chrono::steady_clock::now().time_since_epoch().count();
}

bool Supervisor::tell(Request What) const {
  return ::write(Channel.get(), &What, 1) == 1;
}

Answer Supervisor::readAnswer() const {
  Answer Given{};
  return ::read(Channel.get(), &Given, 1) == 1 ? Given : Answer::GiveUp;
}

bool Supervisor::ask(Request What) const {
  if (!tell(What))
    return false;
  // An attempt that was killed may have left a grant unread.
  Answer Given = What == Request::Idle ? Answer::GoOn : Answer::Granted;
  while (Given == Answer::Granted)
    Given = readAnswer();
  return Given == Answer::GoOn;
}

void Supervisor::awaitFile(StringRef Path) const {
  if (!is_contained(Work.LateInputs, Path) || awaitLateInputs())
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
  log(StageMark{Stage, steadyTicks()});
}

} // namespace offload

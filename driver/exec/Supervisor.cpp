#include "driver/exec/Supervisor.h"
#include "llvm/Support/Signals.h"
#include <chrono>

using namespace llvm;

namespace offload {

bool Supervisor::ask(Request What) const {
  char GoOn = 1;
  return ::write(Channel.get(), &What, 1) == 1 &&
         (What == Request::Idle || ::read(Channel.get(), &GoOn, 1) == 1) &&
         GoOn;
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
  log(StageMark{Stage,
                std::chrono::steady_clock::now().time_since_epoch().count()});
}

} // namespace offload

#include "driver/exec/process/Supervisor.h"
#include "llvm/Support/Signals.h"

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

void Supervisor::note(const Twine &Line) const {
  std::string Text = (Line + "\n").str();
  std::ignore = ::write(Notes.get(), Text.data(), Text.size());
}

} // namespace offload

#include "driver/exec/slots/ExtraSlots.h"

namespace offload {

ExtraSlots::~ExtraSlots() {
  cancel();
  while (Held)
    giveOneBack();
}

int ExtraSlots::request() {
  HasAsked = HasAsked || (Executor && Executor->tell(Request::OneMore));
  return HasAsked ? Executor->Channel.get() : -1;
}

void ExtraSlots::accept() {
  HasAsked = false;
  if (Executor->readAnswer() == Answer::Granted)
    ++Held;
  else
    Executor = nullptr;
}

/// The grant may be on its way.
void ExtraSlots::cancel() {
  if (std::exchange(HasAsked, false) && Executor->tell(Request::NoMore))
    while (Executor->readAnswer() == Answer::Granted)
      ++Held;
}

bool ExtraSlots::tryTake() {
  unsigned Before = Held;
  request();
  cancel();
  return Held > Before;
}

void ExtraSlots::giveOneBack() {
  --Held;
  if (Executor)
    Executor->tell(Request::OneLess);
}

} // namespace offload

#include "driver/exec/slots/SlotLender.h"

namespace offload {

bool SlotLender::handle(JobID ID, const Child &Process, Request What) {
  if (What == Request::OneMore) {
    Wanting.push_back(ID);
  } else if (What == Request::OneLess) {
    takeOneBack(ID);
  } else if (What == Request::NoMore) {
    std::erase(Wanting, ID);
    Process.answer(Answer::GoOn);
  }
  return What >= Request::OneMore;
}

bool SlotLender::lend(const std::map<JobID, Child> &Children) {
  for (; !Wanting.empty() && Slots.tryAcquire(); Wanting.pop_front()) {
    JobID ID = Wanting.front();
    ++Lent[ID];
    Times.start(ID, /*IsExtra=*/true);
    Children.at(ID).answer(Answer::Granted);
  }
  return !Wanting.empty();
}

void SlotLender::takeOneBack(JobID ID) {
  auto Found = Lent.find(ID);
  if (Found == Lent.end())
    return;
  if (--Found->second == 0)
    Lent.erase(Found);
  Times.stopExtra(ID);
  Slots.release();
}

void SlotLender::takeAllBack(JobID ID) {
  std::erase(Wanting, ID);
  while (Lent.contains(ID))
    takeOneBack(ID);
}

} // namespace offload

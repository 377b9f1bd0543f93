#include "driver/exec/slots/JobSlots.h"
#include "support/process/Resources.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

JobSlots::JobSlots(StringRef Root)
    : Cores(usableCores(Root)), Limit(Cores), Root(Root) {
  MakeFlags Make =
      MakeFlags::parse(sys::Process::GetEnv("MAKEFLAGS").value_or(""));
  Server = Jobserver::connect(Make.Jobserver);
  // A recipe that make keeps its jobserver from still learns the job count.
  if (!Server && Make.Jobs)
    Limit = Cores = std::min(Cores, *Make.Jobs);
}

void JobSlots::setLimit(unsigned Jobs) {
  Limit = Jobs;
  SharesCores = false;
}

bool JobSlots::hasMemoryForAnother() {
  // Jobs that have only just started have yet to take theirs.
  constexpr std::chrono::seconds Growing(1);
  while (!Starts.empty() &&
         std::chrono::steady_clock::now() - Starts.front() > Growing)
    Starts.pop_front();
  return freeMemory(Root) / (1 + std::min<size_t>(Running, Starts.size())) >=
         JobMemory;
}

bool JobSlots::tryAcquire() {
  if (Running >= Limit)
    return false;
  LacksMemory = Running && !hasMemoryForAnother();
  if (LacksMemory || (Running && Server && !Server->tryTake()))
    return false;
  // Claiming before counting means that two drivers never both take the last
  // core. If both step back, they try again.
  Load.publish(Running + 1);
  if (Running && !Server && SharesCores &&
      Running + Load.jobsOfOthers() >= Cores) {
    Load.publish(Running);
    return false;
  }
  ++Running;
  Starts.push_back(std::chrono::steady_clock::now());
  return true;
}

void JobSlots::release() {
  Load.publish(--Running);
  if (Server)
    Server->keepOnly(Running ? Running - 1 : 0);
}

JobSlots::Wakeup JobSlots::wakeup() const {
  constexpr int RetryMilliseconds = 20;
  if (Running >= Limit)
    return {};
  if (Server && !LacksMemory)
    return {.Descriptor = Server->descriptor()};
  return {.Milliseconds = RetryMilliseconds};
}

} // namespace offload

#include "test/executor/runtime/SystemCalls.h"
#include "test/executor/Report.h"
#include "test/executor/machine/Access.h"
#include "test/executor/machine/Grid.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace offload::executor {

const uint8_t *SystemCall::readable(uint64_t Address, uint64_t Size,
                                    uint64_t Align) const {
  return Access(By, Space::Generic, Access::Read, Size, Align)
      .at(Address, Lane);
}

uint8_t *SystemCall::writable(uint64_t Address, uint64_t Size,
                              uint64_t Align) const {
  return Access(By, Space::Generic, Access::Write, Size, Align)
      .at(Address, Lane);
}

std::string SystemCall::string(uint64_t Address, size_t Longest) const {
  Access Checked(By, Space::Generic, Access::Read, 1, 1);
  std::string Text;
  while (Text.size() < Longest)
    if (uint8_t Next = *Checked.at(Address + Text.size(), Lane))
      Text += static_cast<char>(Next);
    else
      break;
  return Text;
}

static uint64_t callAssertFail(const SystemCall &Call) {
  Block &Owner = Call.By.Owner;
  Dim3 Thread = Owner.Launched.Config.BlockShape.point(
      Call.By.Index * WarpSize + Call.Lane);
  // The form is that of the CUDA programming guide's example.
  std::fprintf(stderr,
               "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion "
               "`%s` failed.\n",
               Call.string(Call.argument(1)).c_str(),
               Call.argument<uint32_t>(2),
               Call.string(Call.argument(3)).c_str(), Owner.Index.X,
               Owner.Index.Y, Owner.Index.Z, Thread.X, Thread.Y, Thread.Z,
               Call.string(Call.argument(0)).c_str());
  Call.By.abort(Status::Assert);
  return 0;
}

static uint64_t callMalloc(const SystemCall &Call) {
  const Allocation *Made = Call.By.Owner.Launched.Gpu.Global.allocate(
      Allocation::Heap, Call.argument(0));
  return Made ? Made->Address : 0;
}

static uint64_t callFree(const SystemCall &Call) {
  uint64_t Address = Call.argument(0);
  if (Address &&
      !Call.By.Owner.Launched.Gpu.Global.release(Address, {Allocation::Heap}))
    Call.By.fail(Call.Lane,
                 "free is given " + hex(Address) +
                     ", which is not from malloc or is already free");
  return 0;
}

void callSystem(Warp &By, LaneMask Which, StringRef Name,
                const CallSite &Site) {
  StringRef Rest = Name;
  bool InRuntime = Rest.consume_front("__cudaCDP2");
  Rest.consume_back("_ptsz");
  SystemFunction Run = InRuntime ? findInDeviceRuntime(Rest)
                                 : StringSwitch<SystemFunction>(Name)
                                       .Case("vprintf", callPrintf)
                                       .Case("__assertfail", callAssertFail)
                                       .Case("malloc", callMalloc)
                                       .Case("free", callFree)
                                       .Default(nullptr);
  if (!Run)
    By.refuse(firstLane(Which), "it lacks the function " + Name +
                                    ", which the image does not define");
  forLanes(Which, [&](unsigned Lane) {
    uint64_t Result = Run({By, Lane, Site});
    for (const PlacedVariable &Each : Site.Results)
      std::memcpy(By.local(Lane, By.frame().Base + Each.Offset), &Result,
                  std::min(Each.Size, sizeof(Result)));
  });
}

} // namespace offload::executor

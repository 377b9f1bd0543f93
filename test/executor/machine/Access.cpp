#include "test/executor/machine/Access.h"
#include "test/executor/Report.h"
#include "test/executor/machine/Grid.h"

using namespace llvm;

namespace offload::executor {

/// The last of \p Variables that starts at or before \p Offset.
static const PlacedVariable *nearest(ArrayRef<PlacedVariable> Variables,
                                     uint64_t Offset) {
  const PlacedVariable *Best = nullptr;
  for (const PlacedVariable &Each : Variables)
    if (Each.Offset <= Offset && (!Best || Each.Offset >= Best->Offset))
      Best = &Each;
  return Best;
}

/// The state space that \p Address belongs to, if it is not generic.
static Space spaceByRange(uint64_t Address) {
  if (Address >= layout::Functions)
    return Space::Global;
  return Address >= layout::Const   ? Space::Const
         : Address >= layout::Param ? Space::Param
         : Address >= layout::Local ? Space::Local
                                    : Space::Shared;
}

Access::Region Access::inGlobal(uint64_t Address, Space Home) const {
  uint64_t Window = layout::window(Home);
  const Allocation *Near =
      By.Owner.Launched.Gpu.Global.before(Address + Window);
  bool IsConstant = Near && Near->Kind == Allocation::Constant;
  if (!Near || IsConstant != (Home == Space::Const))
    return {};
  return {Near->Name.empty() ? "an allocation" : Near->Name,
          Near->Address - Window,
          Near->Size,
          Near->Bytes,
          0,
          IsConstant};
}

Access::Region Access::inShared(uint64_t Address, unsigned Lane) const {
  uint64_t Rank = Address / layout::SharedPerBlock;
  uint64_t Offset = Address % layout::SharedPerBlock;
  Block *Holder = &By.Owner;
  if (Rank != Holder->Rank) {
    if (Stated == Space::Shared || Rank >= Holder->Group.Blocks.size())
      return {};
    Holder = &Holder->Group.Blocks[Rank];
    if (!Holder->LiveThreads)
      fail(Address, Lane, "is in a block that has exited");
  }
  ArrayRef<PlacedVariable> All = Holder->Launched.shared();
  const PlacedVariable *Near = nearest(All, Offset);
  if (!Near)
    return {};
  Holder->Shared.resize(All.size());
  std::vector<uint8_t> &Held = Holder->Shared[Near - All.begin()];
  // Cooperative groups keep barriers in the reserved part, and never clear
  // them.
  if (Held.empty())
    Held.assign(Near->Size,
                Near->Offset == layout::ReservedShared ? 0 : GarbageByte);
  return {Near->Name, Address - Offset + Near->Offset, Near->Size, Held.data()};
}

Access::Region Access::inLocal(uint64_t Address, unsigned Lane) const {
  uint64_t Offset = Address - layout::Local;
  const Frame *Holder = &By.frame();
  while (Holder->Caller && Offset < Holder->Base)
    Holder = Holder->Caller;
  const Code &Layout = *Holder->Running;
  PlacedVariable Dynamic{"the memory from alloca", Layout.FrameSize,
                         Holder->Tops[Lane] - Holder->Base - Layout.FrameSize};
  Offset -= Holder->Base;
  const PlacedVariable *Near = Offset >= Dynamic.Offset && Dynamic.Size
                                   ? &Dynamic
                                   : nearest(Layout.FrameVariables, Offset);
  if (!Near || (Stated == Space::Param && !Near->IsParameter))
    return {};
  Offset = Holder->Base + Near->Offset;
  return {Near->Name, layout::Local + Offset, Near->Size, By.local(0, Offset),
          By.localStride()};
}

Access::Region Access::inParameters(uint64_t Address) const {
  Launch &Config = By.Owner.Launched.Config;
  const PlacedVariable *Near =
      nearest(Config.Kernel->Parameters, Address - layout::Param);
  if (!Near)
    return {};
  return {Near->Name, layout::Param + Near->Offset,
          Near->Size, Config.Parameters.data() + Near->Offset,
          0,          /*ReadOnly=*/true};
}

void Access::fail(uint64_t Address, unsigned Lane, const Twine &Why) const {
  static constexpr StringLiteral Kinds[] = {"read", "write", "atomic access"};
  By.fail(Lane, "a " + spaceName(Stated) + " " + Kinds[Kind] + " of " +
                    Twine(Size) + " bytes at " + hex(Address) + " " + Why);
}

void Access::locate(uint64_t Address, unsigned Lane) {
  Space Window = layout::spaceOf(Address);
  bool IsGeneric = Window != Space::Global;
  uint64_t Inner = Address - layout::window(Window);
  Found = IsGeneric ? Window : spaceByRange(Address);
  // A program that is not position-independent has its own memory this low.
  if (Found != Space::Global && !IsGeneric && Stated <= Space::Global &&
      By.Owner.Launched.Gpu.Global.find(Address))
    Found = Space::Global;
  if (Address < layout::ReservedShared)
    fail(Address, Lane, "is out of bounds: the pointer is null");

  // The window of a kernel's parameters lies within that of global memory, and
  // a device function's parameters are in local memory.
  bool Matches =
      Stated == Space::Generic ? IsGeneric || Found == Space::Global
      : IsGeneric ? Stated == Space::Global && Found == Space::Param
                  : Stated == Found ||
                        (Stated == Space::Cluster && Found == Space::Shared) ||
                        (Stated == Space::Param && Found == Space::Local);
  if (!Matches || (Required != Space::Generic && Required != Found) ||
      (Kind == Atomic && Found == Space::Local))
    fail(Address, Lane,
         Twine("is in the wrong state space: that is a ") +
             (IsGeneric ? "generic address of " : "") + spaceName(Found) +
             (IsGeneric ? " memory" : " address"));
  // nvcc passes the members of a packed struct in this way, and ptxas takes it.
  bool IsArgument = Stated == Space::Param && Found == Space::Local;
  if ((Address & (Align - 1)) && !IsArgument)
    fail(Address, Lane, "is misaligned");

  Region Near = Found == Space::Shared  ? inShared(Inner, Lane)
                : Found == Space::Local ? inLocal(Inner, Lane)
                : Found == Space::Param ? inParameters(Inner)
                                        : inGlobal(Inner, Found);
  uint64_t Offset = Inner - Near.Start;
  if (Near.Name.empty() || Offset > Near.Size + (1 << 16))
    fail(Address, Lane, "is out of bounds: the device has nothing there");
  if (Offset + Size > Near.Size)
    fail(Address, Lane,
         "is out of bounds: it is at offset " + Twine(Offset) + " of " +
             Near.Name + ", which has " + Twine(Near.Size) + " bytes");
  if (Near.ReadOnly && Kind != Read)
    fail(Address, Lane,
         "is in the wrong state space: " + Near.Name + " is read-only");
  Start = Address - Offset;
  Starts = Near.Size - Size + 1;
  Bytes = Near.Bytes;
  LaneStride = Near.LaneStride;
}

} // namespace offload::executor

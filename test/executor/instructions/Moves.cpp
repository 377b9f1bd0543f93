// mov, and the instructions that make and examine addresses.

#include "test/executor/instructions/Instructions.h"
#include "test/executor/machine/Grid.h"

using namespace llvm;

namespace offload::executor {

static size_t itemCount(const Operand &Vector) {
  return Vector.Form == Operand::List ? Vector.Items.size() : 1;
}

static void decodeMov(Decoder &D) {
  Type Of = D.type();
  size_t OutCount = itemCount(D.operand(0)), InCount = itemCount(D.operand(1));
  size_t Count = OutCount * InCount;
  if (!D.require(is_contained({1U, 2U, 4U}, Count) &&
                 std::min(OutCount, InCount) == 1 && Of.width() >= Count))
    return;
  Type Item{Type::Untyped, static_cast<uint8_t>(Of.width() / Count)};
  Values Out = D.results(0, OutCount > 1 ? Item : Of);
  Values In = D.sources(1, InCount > 1 ? Item : Of);
  if (In.size() >= Out.size()) {
    size_t Each = In.size() / Out.size();
    for (auto [Index, Whole] : enumerate(Out))
      D.pack(Whole, ArrayRef(In).slice(Index * Each, Each), Item.Bits);
    return;
  }
  size_t Each = Out.size() / In.size();
  for (auto [Index, Part] : enumerate(Out))
    D.compute(
        Spread::Bitwise, Part,
        [Shift = Index % Each * Item.Bits](uint64_t A) { return A >> Shift; },
        In[Index / Each]);
}

/// The result for an address of another space is undefined, and no error until
/// it is used.
static void decodeCvta(Decoder &D) {
  uint64_t Window = layout::window(D.space());
  D.require(D.take("u64"));
  D.compute(Spread::Upward, D.result(0, U64), std::plus<uint64_t>(),
            D.source(1, U64), D.constant(D.take("to") ? -Window : Window));
}

static uint64_t rankOf(uint64_t SharedAddress) {
  return Lo_32(SharedAddress) / layout::SharedPerBlock;
}

static void decodeIsspacep(Decoder &D) {
  D.emit(
      D.result(0, Pred), D.source(1, U64),
      [Asked = D.space()](Warp &Running, const Step &Own, LaneMask Active) {
        forLanes(Active, [&](unsigned Lane) {
          uint64_t Address = Running.read(Own.In[0])[Lane];
          Space Found = layout::spaceOf(Address);
          bool IsOwn =
              Found != Space::Shared || rankOf(Address) == Running.Owner.Rank;
          Running.write(Own.Out[0])[Lane] =
              (Found == Asked && IsOwn) ||
              (Found == Space::Shared && Asked == Space::Cluster) ||
              (Found == Space::Param && Asked == Space::Global);
        });
      },
      Spread::All);
}

static void decodeMapa(Decoder &D) {
  D.take("shared::cluster");
  Type Of = D.type();
  D.compute(
      Spread::All, D.result(0, Of),
      [](uint64_t Address, uint32_t Rank) {
        return Address + (Rank - rankOf(Address)) * layout::SharedPerBlock;
      },
      D.source(1, Of), D.source(2, U32));
}

static void decodeGetctarank(Decoder &D) {
  D.take("shared::cluster");
  D.compute(Spread::All, D.result(0, U32), rankOf, D.source(1, D.type()));
}

void decodeHint(Decoder &D) {
  D.ignore(D.statement().Modifiers);
  for (unsigned Index = 0; Index < D.operandCount(); ++Index)
    D.operand(Index);
  D.emit({}, {}, [](Warp &, const Step &, LaneMask) {});
}

static void decodeCreatepolicy(Decoder &D) {
  decodeHint(D);
  D.copy(D.result(0, U64), D.constant(0));
}

ArrayRef<Opcode> moveOpcodes() {
  static constexpr Opcode All[] = {{"mov", decodeMov},
                                   {"cvta", decodeCvta},
                                   {"isspacep", decodeIsspacep},
                                   {"mapa", decodeMapa},
                                   {"getctarank", decodeGetctarank},
                                   {"createpolicy", decodeCreatepolicy},
                                   {"prefetch", decodeHint},
                                   {"prefetchu", decodeHint},
                                   {"applypriority", decodeHint},
                                   {"discard", decodeHint}};
  return All;
}

} // namespace offload::executor

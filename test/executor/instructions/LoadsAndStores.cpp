// ld and st, and the stack.

#include "test/executor/instructions/Instructions.h"
#include "test/executor/machine/Access.h"

using namespace llvm;

namespace offload::executor {

/// Calls \p Act with a zero of the host's type for an element of \p Of.
template <class Action> static void withElement(Type Of, Action Act) {
  // NOLINTBEGIN(bugprone-branch-clone): the types differ.
  switch (Of.bytes()) {
  case 1:
    return Of.isSigned() ? Act(int8_t()) : Act(uint8_t());
  case 2:
    return Of.isSigned() ? Act(int16_t()) : Act(uint16_t());
  case 4:
    return Of.isSigned() ? Act(int32_t()) : Act(uint32_t());
  default:
    return Act(uint64_t());
  }
  // NOLINTEND(bugprone-branch-clone)
}

/// Returns the size of the access.
static unsigned takeVector(Decoder &D, Type Of, size_t Registers) {
  std::optional<unsigned> Power = D.takeOneOf({"v2", "v4", "v8"});
  size_t Count = Power ? 2 << *Power : 1;
  D.require(Of.Bits >= 8 && Registers == Count * divideCeil(Of.width(), 64));
  return Count * Of.bytes();
}

/// Finds every lane's bytes first, since a load may overwrite its address.
static std::array<uint8_t *, WarpSize>
locateAll(Access Checked, const Warp &Running, Address Where, LaneMask Active) {
  std::array<uint8_t *, WarpSize> Places;
  const Lanes &Base = Running.read(Where.Base);
  forLanes(Active, [&](unsigned Lane) {
    Places[Lane] = Checked.at(Where.at(Base[Lane]), Lane);
  });
  return Places;
}

static void decodeLoad(Decoder &D) {
  bool Polls = any_of(D.statement().Modifiers, [](StringRef Each) {
    return is_contained({"volatile", "relaxed", "acquire", "cv"}, Each);
  });
  D.ignoreOrderAndCaching();
  Type Of = D.type();
  Address Where = D.address(1, D.space());
  Values Out = D.results(0, Of);
  unsigned Align = takeVector(D, Of, Out.size());
  // LLVM widens a load to a whole vector, and says which bytes it needs.
  withElement(Of, [&]<class Element>(Element) {
    unsigned Size = std::min<unsigned>(
        Align,
        alignTo(bit_width(D.statement().UsedBytes | 1), sizeof(Element)));
    Out.truncate(std::min<size_t>(Out.size(), Size / sizeof(Element)));
    D.emit(Out, Where.Base,
           [=](Warp &Running, const Step &Own, LaneMask Active) {
             if (Polls)
               Running.poll();
             auto Places =
                 locateAll({Running, Where.In, Access::Read, Size, Align},
                           Running, Where, Active);
             size_t Offset = 0;
             for (const Value &Each : Own.Out) {
               Lanes &Into = Running.write(Each);
               forLanes(Active, [&](unsigned Lane) {
                 Element Loaded;
                 std::memcpy(&Loaded, Places[Lane] + Offset, sizeof(Element));
                 Into[Lane] = static_cast<int64_t>(+Loaded);
               });
               Offset += sizeof(Element);
             }
           });
  });
}

static void decodeStore(Decoder &D) {
  D.ignoreOrderAndCaching();
  Type Of = D.type();
  Address Where = D.address(0, D.space());
  Values In = D.sources(1, Of);
  unsigned Size = takeVector(D, Of, In.size());
  In.push_back(Where.Base);
  withElement({Type::Untyped, Of.Bits, Of.Count}, [&]<class Element>(Element) {
    D.emit({}, In, [=](Warp &Running, const Step &Own, LaneMask Active) {
      auto Places = locateAll({Running, Where.In, Access::Write, Size, Size},
                              Running, Where, Active);
      size_t Offset = 0;
      for (const Value &Each : Own.In.drop_back()) {
        const Lanes &From = Running.read(Each);
        forLanes(Active, [&](unsigned Lane) {
          std::memcpy(Places[Lane] + Offset, &From[Lane], sizeof(Element));
        });
        Offset += sizeof(Element);
      }
    });
  });
}

static void decodeAlloca(Decoder &D) {
  Type Of = D.type();
  uint64_t Align =
      std::max<uint64_t>(D.operandCount() > 2 ? D.integer(2) : 0, 16);
  D.emit(D.result(0, Of), D.source(1, Of).deciding(),
         [=](Warp &Running, const Step &Own, LaneMask Active) {
           forLanes(Active, [&](unsigned Lane) {
             uint32_t &Top = Running.frame().Tops[Lane];
             uint64_t Start = alignTo(Top, Align);
             uint64_t Size = Running.read(Own.In[0])[Lane] & Of.mask();
             Running.growStack(SaturatingAdd(Start, Size), Lane);
             std::memset(Running.local(Lane, Start), GarbageByte, Size);
             Top = Start + Size;
             Running.write(Own.Out[0])[Lane] = layout::Local + Start;
           });
         });
}

static void decodeStacksave(Decoder &D) {
  D.emit(D.result(0, D.type()), {},
         [](Warp &Running, const Step &Own, LaneMask Active) {
           forLanes(Active, [&](unsigned Lane) {
             Running.write(Own.Out[0])[Lane] =
                 layout::Local + Running.frame().Tops[Lane];
           });
         });
}

static void decodeStackrestore(Decoder &D) {
  D.emit({}, D.source(0, D.type()).deciding(),
         [](Warp &Running, const Step &Own, LaneMask Active) {
           Frame &In = Running.frame();
           forLanes(Active, [&](unsigned Lane) {
             uint32_t Top = Running.read(Own.In[0])[Lane] - layout::Local;
             if (Top < In.Base + In.Running->FrameSize || Top > In.Tops[Lane])
               Running.fail(Lane, "the address is not from stacksave");
             In.Tops[Lane] = Top;
           });
         });
}

ArrayRef<Opcode> memoryOpcodes() {
  static constexpr Opcode All[] = {{"ld", decodeLoad},
                                   {"ldu", decodeLoad},
                                   {"st", decodeStore},
                                   {"alloca", decodeAlloca},
                                   {"stacksave", decodeStacksave},
                                   {"stackrestore", decodeStackrestore}};
  return All;
}

} // namespace offload::executor

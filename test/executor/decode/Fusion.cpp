#include "test/executor/decode/Fusion.h"

using namespace llvm;

namespace offload::executor {

/// Whether it has no modifier but its type, .ftz and \p Allowed.
static bool isPlain(const Statement &Each, StringRef Allowed) {
  return Each.Operands.size() == 3 && !Each.Modifiers.empty() &&
         all_of(drop_end(Each.Modifiers), [&](StringRef Modifier) {
           return Modifier == "ftz" || Modifier == Allowed;
         });
}

static bool canAbsorb(const Statement &Sum, const Statement &Mul) {
  return (Sum.Opcode == "add" || Sum.Opcode == "sub") && isPlain(Sum, "sat") &&
         Sum.Modifiers.back() == Mul.Modifiers.back() &&
         is_contained(Sum.Modifiers, "ftz") ==
             is_contained(Mul.Modifiers, "ftz");
}

static void forRegisters(const Operand &Use, function_ref<void(unsigned)> Act) {
  if (Use.Form == Operand::Register)
    Act(Use.Index);
  for (const Operand &Item : Use.Items)
    forRegisters(Item, Act);
}

std::vector<std::optional<Product>> findFusedProducts(const Body &Function) {
  std::vector<std::optional<Product>> Products(Function.Registers.size());
  // For each register, the one that the mul itself sets.
  std::vector<unsigned> Roots(Products.size());
  auto Holds = [&](const Operand &Use) {
    return Use.Form == Operand::Register && Products[Use.Index];
  };

  for (const Statement &Each : Function.Statements) {
    if (Each.Guard || Each.Operands.size() < 2 || Each.Modifiers.empty() ||
        Each.Operands[0].Form != Operand::Register || Holds(Each.Operands[0]))
      continue;
    unsigned Result = Each.Operands[0].Index;
    std::optional<Type> Of = parseType(Each.Modifiers.back());
    if (Each.Opcode == "mul" && isPlain(Each, "") && Of && Of->isFloat()) {
      Products[Result] = {&Each, *Of};
      Roots[Result] = Result;
    } else if (const Operand &Source = Each.Operands[1];
               Holds(Source) &&
               (Each.Opcode == "mov" ||
                (Each.Opcode == "neg" && Of == Products[Source.Index]->Of))) {
      Products[Result] = {&Each, Products[Source.Index]->Of};
      Roots[Result] = Roots[Source.Index];
    }
  }

  std::vector<bool> HasOtherUse(Products.size());
  for (const Statement &Each : Function.Statements) {
    const std::vector<Operand> &All = Each.Operands;
    bool Defines = !All.empty() && Holds(All[0]) &&
                   Products[All[0].Index]->Definition == &Each;
    for (size_t Position = 0; Position < All.size(); ++Position)
      forRegisters(All[Position], [&](unsigned Index) {
        if (!Products[Index] ||
            (Defines && (Position == 0 || Each.Opcode != "mul")))
          return;
        unsigned Root = Roots[Index];
        if (Position == 0 || !canAbsorb(Each, *Products[Root]->Definition) ||
            (Holds(All[3 - Position]) &&
             Roots[All[3 - Position].Index] == Root))
          HasOtherUse[Root] = true;
      });
  }
  for (auto [Each, Root] : zip(Products, Roots))
    if (HasOtherUse[Root])
      Each.reset();
  return Products;
}

} // namespace offload::executor

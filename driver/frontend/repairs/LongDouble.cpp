#include "driver/frontend/repairs/LongDouble.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace offload {

/// Both x87's format and IEEE's have a sign and 15 bits of exponent on top.
static constexpr unsigned Bias = 16383, NotFinite = 0x7fff, Sign = 0x8000;

namespace {

/// The backends cannot even move such a value, so it travels as a vector, which
/// has the same size and alignment.
class Lowering final : ValueMapTypeRemapper, ValueMaterializer {
public:
  Lowering(Module &M, Type *Long)
      : M(M), Long(Long), B(M.getContext()), Bits(B.getInt128Ty()),
        Carrier(FixedVectorType::get(B.getInt64Ty(), 2)),
        FractionBits(Long->isX86_FP80Ty() ? 64 : 112) {}

  bool isNeeded();
  void run();

private:
  Type *remapType(Type *Old) override;
  Value *materialize(Value *Old) override;
  Value *toDouble(Value *Stored);
  Value *fromDouble(Value *Number);
  Value *inDouble(Instruction &Old);
  void retype(Function &Old);

  Module &M;
  Type *Long;
  IRBuilder<> B;
  Type *Bits, *Carrier;
  /// x87 stores the leading 1 among these, and IEEE does not.
  unsigned FractionBits;
  DenseMap<Type *, Type *> Types;
  /// The double that each result of an operation was made from.
  DenseMap<Value *, Value *> Doubles;
};

} // namespace

Type *Lowering::remapType(Type *Old) {
  if (Old == Long || Old->subtypes().empty())
    return Old == Long ? Carrier : Old;
  if (Type *Known = Types.lookup(Old))
    return Known;
  auto Parts = to_vector(
      map_range(Old->subtypes(), [&](Type *Each) { return remapType(Each); }));
  Type *New = Old;
  if (ArrayRef(Parts) == Old->subtypes())
    New = Old;
  else if (Old->isArrayTy())
    New = ArrayType::get(Parts[0], Old->getArrayNumElements());
  else if (auto *Record = dyn_cast<StructType>(Old))
    New = StructType::get(M.getContext(), Parts, Record->isPacked());
  else if (Old->isFunctionTy())
    New = FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                            Old->isFunctionVarArg());
  return Types[Old] = New;
}

Value *Lowering::materialize(Value *Old) {
  auto *Number = dyn_cast<ConstantFP>(Old);
  if (!Number || Old->getType() != Long)
    return nullptr;
  APInt Stored = Number->getValue().bitcastToAPInt().zext(128);
  return ConstantDataVector::get(M.getContext(),
                                 ArrayRef(Stored.getRawData(), 2));
}

Value *Lowering::toDouble(Value *Stored) {
  Type *Double = B.getDoubleTy();
  Value *Top =
      B.CreateTrunc(B.CreateLShr(Stored, FractionBits), B.getInt32Ty());
  Value *Exponent = B.CreateAnd(Top, NotFinite);
  Value *Digits = B.CreateTrunc(
      FractionBits == 64 ? Stored : B.CreateLShr(Stored, FractionBits - 63),
      B.getInt64Ty());
  Value *Finite =
      B.CreateLdexp(B.CreateUIToFP(B.CreateOr(Digits, 1ULL << 63), Double),
                    B.CreateSub(Exponent, B.getInt32(Bias + 63)));
  Value *Size =
      B.CreateSelect(B.CreateICmpNE(Exponent, B.getInt32(NotFinite)), Finite,
                     B.CreateSelect(B.CreateIsNull(B.CreateShl(Digits, 1)),
                                    ConstantFP::getInfinity(Double),
                                    ConstantFP::getQNaN(Double)));
  return B.CreateSelect(B.CreateIsNull(B.CreateAnd(Top, Sign)), Size,
                        B.CreateFNeg(Size));
}

Value *Lowering::fromDouble(Value *Number) {
  Value *Word = B.CreateBitCast(Number, B.getInt64Ty());
  Value *Exponent = B.CreateAnd(B.CreateLShr(Word, 52), 0x7ff);
  Value *IsTiny = B.CreateIsNull(Exponent);
  // A subnormal double is a normal long double.
  Value *Digits = B.CreateShl(Word, 11);
  Digits = B.CreateSelect(IsTiny, Digits, B.CreateOr(Digits, 1ULL << 63));
  Value *Zeros = B.CreateBinaryIntrinsic(Intrinsic::ctlz, B.CreateOr(Digits, 1),
                                         B.getFalse());
  Value *Top = B.CreateAdd(
      B.CreateSelect(IsTiny, B.CreateSub(B.getInt64(1), Zeros), Exponent),
      B.getInt64(Bias - 1023));
  Top = B.CreateSelect(B.CreateIsNull(Digits), B.getInt64(0), Top);
  Top = B.CreateSelect(B.CreateICmpEQ(Exponent, B.getInt64(0x7ff)),
                       B.getInt64(NotFinite), Top);
  Top = B.CreateOr(Top, B.CreateAnd(B.CreateLShr(Word, 48), Sign));
  Digits = B.CreateShl(Digits, Zeros);
  Value *Fraction =
      FractionBits == 64
          ? B.CreateZExt(Digits, Bits)
          : B.CreateShl(B.CreateZExt(B.CreateShl(Digits, 1), Bits),
                        FractionBits - 64);
  return B.CreateOr(B.CreateShl(B.CreateZExt(Top, Bits), FractionBits),
                    Fraction);
}

/// Whether \p Each computes with the values, and does not just move them.
static bool isArithmetic(const Instruction &Each) {
  return isa<BinaryOperator, UnaryOperator, FCmpInst, CastInst, IntrinsicInst>(
      Each);
}

/// The same operation in double. \p Old still has its operands of type Long.
Value *Lowering::inDouble(Instruction &Old) {
  // Casts through this type stand in until the types are changed.
  Type *Exact = B.getIntNTy(Long->getPrimitiveSizeInBits());
  auto Narrow = [&](Value *Operand) {
    if (Operand->getType() != Long)
      return Operand;
    if (Value *Known = Doubles.lookup(Operand))
      return Known;
    if (isa<ConstantFP>(Operand))
      return B.CreateFPTrunc(Operand, B.getDoubleTy());
    return toDouble(B.CreateZExt(B.CreateBitCast(Operand, Exact), Bits));
  };
  auto *Call = dyn_cast<IntrinsicInst>(&Old);
  auto Operands =
      to_vector(map_range(Call ? Call->args() : Old.operands(), Narrow));
  Type *Result = Old.getType() == Long ? B.getDoubleTy() : Old.getType();
  Value *New = nullptr;
  if (Call)
    New = B.CreateIntrinsic(Result, Call->getIntrinsicID(), Operands);
  else if (auto *Comparison = dyn_cast<FCmpInst>(&Old))
    New = B.CreateFCmp(Comparison->getPredicate(), Operands[0], Operands[1]);
  else if (isa<FPExtInst, FPTruncInst>(Old))
    New = B.CreateFPCast(Operands[0], Result);
  else if (auto *Cast = dyn_cast<CastInst>(&Old))
    New = B.CreateCast(Cast->getOpcode(), Operands[0], Result);
  else
    New = B.CreateNAryOp(Old.getOpcode(), Operands);
  if (Old.getType() != Long)
    return New;
  Value *Stored = B.CreateBitCast(B.CreateTrunc(fromDouble(New), Exact), Long);
  Doubles[Stored] = New;
  return Stored;
}

void Lowering::retype(Function &Old) {
  auto *Type = cast<FunctionType>(remapType(Old.getFunctionType()));
  AttributeList Attributes = Old.getAttributes();
  for (unsigned Index : Attributes.indexes())
    for (Attribute Each : Attributes.getAttributes(Index))
      if (Each.isTypeAttribute())
        Attributes = Attributes.replaceAttributeTypeAtIndex(
            M.getContext(), Index, Each.getKindAsEnum(),
            remapType(Each.getValueAsType()));
  Old.setAttributes(Attributes);
  if (Type == Old.getFunctionType())
    return;
  if (Old.isIntrinsic())
    return Old.eraseFromParent();
  Function *New = Function::Create(Type, Old.getLinkage(), "");
  M.getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->begin(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args())) {
    From.mutateType(To.getType());
    From.replaceAllUsesWith(&To);
  }
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

bool Lowering::isNeeded() {
  auto Has = [&](Type *Whole) { return remapType(Whole) != Whole; };
  if (any_of(M.getIdentifiedStructTypes(), Has) ||
      any_of(M.global_objects(), [&](const GlobalObject &Each) {
        return Has(Each.getValueType());
      }))
    return true;
  return any_of(M, [&](const Function &F) {
    return any_of(instructions(F), [&](const Instruction &Each) {
      const auto *Slot = dyn_cast<AllocaInst>(&Each);
      return Has(Slot ? Slot->getAllocatedType() : Each.getType()) ||
             any_of(Each.operand_values(),
                    [&](const Value *Used) { return Used->getType() == Long; });
    });
  });
}

void Lowering::run() {
  auto IsLong = [&](const Value *Each) { return Each->getType() == Long; };
  std::vector<Instruction *> Operations, Casts;
  for (Function &F : M)
    for (Instruction &Each : instructions(F))
      if (isArithmetic(Each) && !isa<BitCastInst>(Each) &&
          (IsLong(&Each) || any_of(Each.operand_values(), IsLong)))
        Operations.push_back(&Each);
  for (Instruction *Each : Operations) {
    B.SetInsertPoint(Each);
    Each->replaceAllUsesWith(inDouble(*Each));
    Each->eraseFromParent();
  }
  for (Function &F : M)
    for (Instruction &Each : instructions(F))
      if (isa<BitCastInst>(Each) &&
          (IsLong(&Each) || IsLong(Each.getOperand(0))))
        Casts.push_back(&Each);

  ValueToValueMapTy Done;
  ValueMapper Mapper(Done, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals,
                     this, this);
  for (Function &F : make_early_inc_range(M))
    retype(F);
  for (Function &F : M)
    Mapper.remapFunction(F);
  for (GlobalVariable &Each : M.globals()) {
    bool IsDefined = Each.hasInitializer();
    Each.replaceInitializer(
        IsDefined ? Mapper.mapConstant(*Each.getInitializer())
                  : Constant::getNullValue(remapType(Each.getValueType())));
    if (!IsDefined)
      Each.setInitializer(nullptr);
  }
  for (Instruction *Each : Casts) {
    B.SetInsertPoint(Each);
    Value *From = Each->getOperand(0);
    Type *To = Each->getType();
    unsigned Width = From->getType()->getPrimitiveSizeInBits();
    From = B.CreateBitCast(From, B.getIntNTy(Width));
    Width = To->getPrimitiveSizeInBits();
    Each->replaceAllUsesWith(
        B.CreateBitCast(B.CreateZExtOrTrunc(From, B.getIntNTy(Width)), To));
    Each->eraseFromParent();
  }
}

void lowerLongDouble(Module &M, const fltSemantics &Format) {
  Type *Long = Type::getFloatingPointTy(M.getContext(), Format);
  if (Lowering Work(M, Long);
      (Long->isX86_FP80Ty() || Long->isFP128Ty()) && Work.isNeeded())
    Work.run();
  for (Function &F : M)
    if (any_of(instructions(F), [](const Instruction &Each) {
          return isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(Each) &&
                 (Each.getType()->isFP128Ty() ||
                  Each.getOperand(0)->getType()->isFP128Ty());
        })) {
      M.getContext().diagnose(DiagnosticInfoUnsupported(
          F, "device code cannot compute with __float128"));
      // The backend would go on, and crash on it.
      F.deleteBody();
      F.setComdat(nullptr);
    }
}

} // namespace offload

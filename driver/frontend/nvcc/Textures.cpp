// The toolkit's texture and surface functions call __nv_tex_surf_handler with
// the name of an operation, and builtins.h makes that a call of
// __offload_texture. This turns the calls into PTX. Clang has a header that
// spells out every case, which takes a third of the time of an empty pass.

#include "driver/frontend/nvcc/NvccCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace offload {

namespace {

enum class Access : uint8_t { Sample, Level, Gradient, Gather, Read, Write };

/// What a name such as __itex2DLayeredLod_sparse says.
struct TextureOperation {
  Access Kind = Access::Sample;
  unsigned Dimensions = 0;
  bool IsCube = false, IsLayered = false, IsSparse = false;

  bool isSurface() const {
    return Kind == Access::Read || Kind == Access::Write;
  }
  /// What a number after the coordinates chooses among, if there is one.
  ArrayRef<StringLiteral> variants() const;
  /// How many arguments follow the object's handle.
  unsigned countArguments() const;
};

/// The arguments of __offload_texture that come before the coordinates.
enum TextureArgument : uint8_t {
  OperationName,
  LaneLetter,
  LaneSize,
  TexelSize,
  TexelAddress,
  ObjectHandle,
  FirstCoordinate
};

/// Writes one instruction for a call, with its loads and stores.
class TextureInstruction {
public:
  TextureInstruction(IRBuilder<> &B, CallInst &Call,
                     const TextureOperation &Operation);
  void emit(StringRef Variant);

private:
  unsigned number(TextureArgument Which) const {
    return cast<ConstantInt>(Call.getArgOperand(Which))->getZExtValue();
  }
  Value *next() { return Call.getArgOperand(Position++); }
  Value *laneAddress(unsigned Lane);
  /// A texel is aligned to its size.
  Align laneAlignment(unsigned Lane) const {
    return commonAlignment(Align(number(TexelSize)),
                           uint64_t{Lane} * number(LaneSize));
  }
  std::string input(Value *Operand);
  std::string vectorOf(ArrayRef<Value *> Operands);
  std::string location();
  std::string gradient();
  std::string accessSurface(StringRef Mode);
  std::string sampleTexture(StringRef Component);

  IRBuilder<> &B;
  CallInst &Call;
  const TextureOperation &Operation;
  unsigned Position = FirstCoordinate, Lanes;
  /// Of a lane in memory, and in the instruction's registers.
  Type *Stored, *Register;
  SmallVector<Type *> Outputs;
  SmallVector<Value *> Inputs;
};

} // namespace

ArrayRef<StringLiteral> TextureOperation::variants() const {
  // The second is in the order of cudaSurfaceBoundaryMode.
  static constexpr StringLiteral Components[] = {"r", "g", "b", "a"},
                                 Modes[] = {"zero", "clamp", "trap"};
  return Kind == Access::Gather ? ArrayRef(Components)
         : isSurface()          ? ArrayRef(Modes)
                                : ArrayRef<StringLiteral>();
}

unsigned TextureOperation::countArguments() const {
  unsigned More = Kind == Access::Sample ? 0 : Kind == Access::Gradient ? 2 : 1;
  return Dimensions + IsLayered + More + IsSparse;
}

static std::optional<TextureOperation> parseTextureOperation(StringRef Name) {
  TextureOperation Found;
  bool IsSurface = Name.consume_front("__isurf");
  if (!IsSurface && !Name.consume_front("__itex"))
    return std::nullopt;
  Found.IsCube = Name.consume_front("Cubemap");
  if (Found.IsCube)
    Found.Dimensions = 3;
  else if (Name.consumeInteger(10, Found.Dimensions) ||
           !Name.consume_front("D"))
    return std::nullopt;
  Found.IsLayered = Name.consume_front("Layered");
  Found.IsSparse = Name.consume_back("_sparse");
  Name.consume_back("_v2");
  std::optional<Access> Kind = StringSwitch<std::optional<Access>>(Name)
                                   .Cases({"", "fetch"}, Access::Sample)
                                   .Case("Lod", Access::Level)
                                   .Case("Grad", Access::Gradient)
                                   .Case("gather", Access::Gather)
                                   .Case("read", Access::Read)
                                   .Case("write", Access::Write)
                                   .Default(std::nullopt);
  if (!Kind)
    return std::nullopt;
  Found.Kind = *Kind;
  // The faces of a surface are its layers.
  if (IsSurface && Found.IsCube)
    Found = {Found.Kind, 2, /*IsCube=*/false, /*IsLayered=*/true};
  return Found;
}

TextureInstruction::TextureInstruction(IRBuilder<> &B, CallInst &Call,
                                       const TextureOperation &Operation)
    : B(B), Call(Call), Operation(Operation),
      Lanes(number(TexelSize) / number(LaneSize)) {
  unsigned Bits = 8 * number(LaneSize);
  bool IsFloat = number(LaneLetter) == 'f' && !Operation.isSurface();
  Stored = IsFloat ? B.getFloatTy() : B.getIntNTy(Bits);
  Register =
      IsFloat ? Stored
              : B.getIntNTy(Operation.isSurface() ? std::max(Bits, 16U) : 32);
}

static StringRef constraintFor(const Type *Kind) {
  return Kind->isFloatTy()       ? "f"
         : Kind->isIntegerTy(16) ? "h"
         : Kind->isIntegerTy(32) ? "r"
                                 : "l";
}

Value *TextureInstruction::laneAddress(unsigned Lane) {
  return B.CreateConstInBoundsGEP1_32(Stored, Call.getArgOperand(TexelAddress),
                                      Lane);
}

std::string TextureInstruction::input(Value *Operand) {
  Inputs.push_back(Operand);
  return "$" + utostr(Outputs.size() + Inputs.size() - 1);
}

/// PTX has no vectors of three.
std::string TextureInstruction::vectorOf(ArrayRef<Value *> Operands) {
  SmallVector<std::string> Names;
  for (Value *Each : Operands)
    Names.push_back(input(Each));
  if (Names.size() == 3)
    Names.push_back(Names.back());
  return "{" + join(Names, ", ") + "}";
}

std::string TextureInstruction::location() {
  SmallVector<Value *> Coordinates;
  while (Coordinates.size() < Operation.Dimensions)
    Coordinates.push_back(next());
  if (Operation.IsLayered)
    Coordinates.insert(Coordinates.begin(), next());
  std::string Handle = input(Call.getArgOperand(ObjectHandle));
  return "[" + Handle + ", " + vectorOf(Coordinates) + "]";
}

/// One of several dimensions is passed by address.
std::string TextureInstruction::gradient() {
  Value *Given = next();
  if (!Given->getType()->isPointerTy())
    return vectorOf(Given);
  SmallVector<Value *> Slopes;
  for (unsigned Axis = 0; Axis < Operation.Dimensions; ++Axis)
    Slopes.push_back(B.CreateLoad(
        B.getFloatTy(),
        B.CreateConstInBoundsGEP1_32(B.getFloatTy(), Given, Axis)));
  return vectorOf(Slopes);
}

static std::string geometryOf(const TextureOperation &Operation) {
  return (Operation.IsLayered ? "a" : "") +
         (Operation.IsCube ? "cube" : utostr(Operation.Dimensions) + "d");
}

/// The first \p Count outputs, as a vector.
static std::string resultsOf(unsigned Count) {
  SmallVector<std::string> Names;
  for (unsigned Lane = 0; Lane < Count; ++Lane)
    Names.push_back("$" + utostr(Lane));
  return "{" + join(Names, ", ") + "}";
}

std::string TextureInstruction::accessSurface(StringRef Mode) {
  std::string Form = formatv("{0}{1}.b{2}.{3}", geometryOf(Operation),
                             Lanes > 1 ? ".v" + utostr(Lanes) : "",
                             8 * number(LaneSize), Mode);
  if (Operation.Kind == Access::Read) {
    Outputs.assign(Lanes, Register);
    return "suld.b." + Form + " " + resultsOf(Lanes) + ", " + location() + ";";
  }
  SmallVector<Value *> Texel;
  for (unsigned Lane = 0; Lane < Lanes; ++Lane)
    Texel.push_back(B.CreateZExt(
        B.CreateAlignedLoad(Stored, laneAddress(Lane), laneAlignment(Lane)),
        Register));
  std::string Where = location();
  return "sust.b." + Form + " " + Where + ", " + vectorOf(Texel) + ";";
}

std::string TextureInstruction::sampleTexture(StringRef Component) {
  Outputs.assign(4, Register);
  if (Operation.IsSparse)
    Outputs.push_back(B.getInt16Ty());
  std::string Name = "tex", Operands = location();
  if (Operation.Kind == Access::Gather) {
    Name = "tld4." + Component.str();
  } else if (Operation.Kind == Access::Level) {
    Name = "tex.level";
    Operands += ", " + input(next());
  } else if (Operation.Kind == Access::Gradient) {
    Name = "tex.grad";
    for (int Count = 0; Count < 2; ++Count)
      Operands += ", " + gradient();
  }
  bool TakesIndex =
      Call.getArgOperand(FirstCoordinate)->getType()->isIntegerTy();
  std::string Start =
      formatv("{0}.{1}.v4.{2}32.{3}32 {4}", Name, geometryOf(Operation),
              static_cast<char>(number(LaneLetter)), TakesIndex ? 's' : 'f',
              resultsOf(4));
  if (!Operation.IsSparse)
    return Start + ", " + Operands + ";";
  return "{ .reg .pred %resident; " + Start + "|%resident, " + Operands +
         "; selp.u16 $4, 1, 0, %resident; }";
}

/// keepMemoryOrder() then gives it its effects, as it does for users' PTX.
void TextureInstruction::emit(StringRef Variant) {
  std::string Text =
      Operation.isSurface() ? accessSurface(Variant) : sampleTexture(Variant);
  SmallVector<std::string> Constraints;
  for (const Type *Each : Outputs)
    Constraints.push_back("=" + constraintFor(Each).str());
  SmallVector<Type *> Parameters;
  for (const Value *Each : Inputs) {
    Parameters.push_back(Each->getType());
    Constraints.emplace_back(constraintFor(Each->getType()));
  }
  Type *Result = Outputs.empty() ? B.getVoidTy()
                 : Outputs.size() == 1
                     ? Outputs.front()
                     : StructType::get(B.getContext(), Outputs);
  CallInst *Done = B.CreateCall(
      InlineAsm::get(FunctionType::get(Result, Parameters, /*isVarArg=*/false),
                     Text, join(Constraints, ","), /*hasSideEffects=*/false),
      Inputs);
  Done->setDoesNotThrow();
  Done->setDoesNotAccessMemory();
  auto Output = [&](unsigned Index, Type *As) {
    return B.CreateTrunc(
        Outputs.size() > 1 ? B.CreateExtractValue(Done, Index) : Done, As);
  };
  for (unsigned Lane = 0; Lane < Lanes && !Outputs.empty(); ++Lane) {
    Value *Content = Output(Lane, Stored);
    B.CreateAlignedStore(Content, laneAddress(Lane), laneAlignment(Lane));
  }
  if (Operation.IsSparse)
    B.CreateStore(Output(4, B.getInt8Ty()),
                  Call.getArgOperand(Call.arg_size() - 1));
}

static void lowerTextureCall(CallInst &Call) {
  StringRef Name;
  getConstantStringInfo(Call.getArgOperand(OperationName), Name);
  std::optional<TextureOperation> Operation = parseTextureOperation(Name);
  if (!Operation ||
      Call.arg_size() != FirstCoordinate + Operation->countArguments())
    return Call.getContext().diagnose(DiagnosticInfoUnsupported(
        *Call.getFunction(), "unknown texture operation '" + Name + "'",
        Call.getDebugLoc()));
  IRBuilder<> B(&Call);
  if (Operation->variants().empty())
    return TextureInstruction(B, Call, *Operation).emit("");
  Value *Choice = Call.getArgOperand(Call.arg_size() - 1 - Operation->IsSparse);
  for (auto [Number, Variant] : enumerate(Operation->variants())) {
    B.SetInsertPoint(&Call);
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        B.CreateICmpEQ(Choice, B.getInt32(Number)), Call.getIterator(),
        /*Unreachable=*/false));
    TextureInstruction(B, Call, *Operation).emit(Variant);
  }
}

void lowerTextureCalls(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (!F.getName().starts_with("_Z17__offload_textureI"))
      continue;
    for (User *Each : make_early_inc_range(F.users())) {
      lowerTextureCall(*cast<CallInst>(Each));
      cast<CallInst>(Each)->eraseFromParent();
    }
    F.eraseFromParent();
  }
}

} // namespace offload

#include "test/executor/ptx/Types.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace offload::executor {

static std::optional<Type> parseScalarType(StringRef Name) {
  auto Real = [](uint8_t Bits, const FloatFormat *Format) {
    return Type{Type::Float, Bits, 1, Format};
  };
  unsigned Bits = 0;
  size_t Kind = StringRef("bus").find(Name.front());
  if (Kind != StringRef::npos && !Name.drop_front().getAsInteger(10, Bits) &&
      isPowerOf2_32(Bits) && Bits <= 128)
    return Type{static_cast<Type::KindType>(Kind), static_cast<uint8_t>(Bits)};
  return StringSwitch<std::optional<Type>>(Name)
      .Case("pred", Pred)
      .Case("f16", F16)
      .Case("f32", F32)
      .Case("f64", F64)
      .Case("bf16", Real(16, &BFloat16))
      .Case("tf32", Real(32, &TensorFloat32))
      .Case("e5m2", Real(8, &E5M2))
      .Case("e4m3", Real(8, &E4M3))
      .Case("e3m2", Real(8, &E3M2))
      .Case("e2m3", Real(8, &E2M3))
      .Case("e2m1", Real(4, &E2M1))
      .Default(std::nullopt);
}

std::optional<Type> parseType(StringRef Name) {
  bool Packed = Name.consume_back("x2");
  std::optional<Type> Found =
      Name.empty() ? std::nullopt : parseScalarType(Name);
  if (Found && Packed)
    Found->Count = 2;
  return Found;
}

std::optional<Space> parseSpace(StringRef Name) {
  return StringSwitch<std::optional<Space>>(Name)
      .Case("global", Space::Global)
      .Cases({"shared", "shared::cta"}, Space::Shared)
      .Case("shared::cluster", Space::Cluster)
      .Case("local", Space::Local)
      .Case("const", Space::Const)
      .Cases({"param", "param::entry", "param::func"}, Space::Param)
      .Case("reg", Space::Register)
      .Default(std::nullopt);
}

StringRef spaceName(Space Which) {
  static constexpr StringLiteral Names[] = {
      "generic", "global", "shared", "shared::cluster",
      "local",   "const",  "param",  "reg"};
  return Names[static_cast<size_t>(Which)];
}

std::string Dim3::str() const {
  return ("(" + Twine(X) + "," + Twine(Y) + "," + Twine(Z) + ")").str();
}

} // namespace offload::executor

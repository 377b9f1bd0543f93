// The types and state spaces of PTX.

#ifndef OFFLOAD_TEST_EXECUTOR_PTX_TYPES_H
#define OFFLOAD_TEST_EXECUTOR_PTX_TYPES_H

#include "support/LLVM.h"
#include "test/executor/ptx/FloatFormat.h"
#include <optional>

namespace offload::executor {

struct Type {
  enum KindType : uint8_t { Untyped, Unsigned, Signed, Float, Predicate };

  KindType Kind = Untyped;
  /// Of one element.
  uint8_t Bits = 64;
  /// A type such as f16x2 packs two elements into a register.
  uint8_t Count = 1;
  const FloatFormat *Format = nullptr;

  unsigned width() const { return Bits * Count; }
  unsigned bytes() const { return width() / 8; }
  bool isSigned() const { return Kind == Signed; }
  bool isFloat() const { return Kind == Float; }
  Type element() const { return {Kind, Bits, 1, Format}; }
  Type widened() const { return {Kind, static_cast<uint8_t>(2 * Bits)}; }

  uint64_t mask() const { return ~0ULL >> (64 - Bits); }
  /// Takes an element from the low bits of \p Raw, and extends it to 64 bits.
  uint64_t extend(uint64_t Raw) const {
    uint64_t Sign = uint64_t(isSigned()) << (Bits - 1);
    return ((Raw & mask()) ^ Sign) - Sign;
  }
  /// An unsigned number that sorts as the integer in \p Raw does.
  uint64_t rank(uint64_t Raw) const {
    return (Raw << (64 - Bits)) ^ (uint64_t(isSigned()) << 63);
  }
  /// The integer of this type that is nearest to \p Number.
  __int128 clamp(__int128 Number) const {
    __int128 High = mask() >> isSigned(), Low = isSigned() ? -High - 1 : 0;
    return Number < Low ? Low : Number > High ? High : Number;
  }

  friend bool operator==(const Type &, const Type &) = default;
};

inline constexpr Type Pred{Type::Predicate, 1}, U16{Type::Unsigned, 16},
    U32{Type::Unsigned, 32}, S32{Type::Signed, 32}, U64{Type::Unsigned, 64},
    F16{Type::Float, 16, 1, &Binary16}, F32{Type::Float, 32, 1, &Binary32},
    F64{Type::Float, 64, 1, &Binary64};

/// \p Name has no dot.
std::optional<Type> parseType(StringRef Name);

enum class Space : uint8_t {
  Generic,
  Global,
  Shared,
  /// The shared memory of any block in the cluster.
  Cluster,
  Local,
  Const,
  Param,
  Register
};

std::optional<Space> parseSpace(StringRef Name);
StringRef spaceName(Space Which);

struct Dim3 {
  uint32_t X = 1, Y = 1, Z = 1;

  uint64_t volume() const { return uint64_t(X) * Y * Z; }
  uint32_t operator[](unsigned Axis) const {
    return Axis == 0 ? X : Axis == 1 ? Y : Z;
  }
  /// The coordinates of the point number \p Index in a box of this shape.
  Dim3 point(uint64_t Index) const {
    return {static_cast<uint32_t>(Index % X),
            static_cast<uint32_t>(Index / X % Y),
            static_cast<uint32_t>(Index / X / Y)};
  }
  std::string str() const;

  friend bool operator==(const Dim3 &, const Dim3 &) = default;
};

} // namespace offload::executor

#endif

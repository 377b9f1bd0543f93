// The functions that work on the two halves or the four bytes of a word. PTX
// has instructions for them, which ptxas expands into longer code than this.

#include "Builtins.h"

u32 permute(u32, u32, u32) NVVM("prmt");

namespace {

/// A test gives its result in the top bit of each lane.
template <unsigned Count> struct Lanes {
  static constexpr unsigned Width = 32 / Count;
  static constexpr u32 Low = Count == 2 ? 0x00010001 : 0x01010101;
  static constexpr u32 Top = Low << (Width - 1);

  MANGLED static u32 toMask(u32 Test) {
    return permute(Test, 0, Count == 2 ? 0xbb99 : 0xba98);
  }
  MANGLED static u32 toBit(u32 Test) { return Test >> (Width - 1) & Low; }
  MANGLED static u32 choose(u32 Test, u32 A, u32 B) {
    return B ^ ((A ^ B) & toMask(Test));
  }

  MANGLED static u32 ne(u32 A, u32 B) {
    return (((A ^ B) & ~Top) + ~Top) | (A ^ B);
  }
  MANGLED static u32 eq(u32 A, u32 B) { return ~ne(A, B); }
  MANGLED static u32 geu(u32 A, u32 B) {
    return (A & ~B) | (~(A ^ B) & ((A | Top) - (B & ~Top)));
  }
  MANGLED static u32 ges(u32 A, u32 B) { return geu(A, B) ^ A ^ B; }

  MANGLED static u32 add(u32 A, u32 B) {
    return ((A & ~Top) + (B & ~Top)) ^ ((A ^ B) & Top);
  }
  MANGLED static u32 sub(u32 A, u32 B) {
    return ((A | Top) - (B & ~Top)) ^ (~(A ^ B) & Top);
  }
  MANGLED static u32 addus(u32 A, u32 B) {
    return add(A, B) | toMask((A & B) | ((A | B) & ~add(A, B)));
  }
  MANGLED static u32 subus(u32 A, u32 B) {
    return sub(A, B) & toMask(geu(A, B));
  }
  MANGLED static u32 addss(u32 A, u32 B) {
    return choose(~(A ^ B) & (A ^ add(A, B)), toMask(A) ^ ~Top, add(A, B));
  }
  MANGLED static u32 subss(u32 A, u32 B) {
    return choose((A ^ B) & (A ^ sub(A, B)), toMask(A) ^ ~Top, sub(A, B));
  }
  MANGLED static u32 haddu(u32 A, u32 B) {
    return (A & B) + (((A ^ B) & ~Low) >> 1);
  }
  MANGLED static u32 avgu(u32 A, u32 B) {
    return (A | B) - (((A ^ B) & ~Low) >> 1);
  }
  /// Rounds away from zero.
  MANGLED static u32 avgs(u32 A, u32 B) {
    u32 Down = haddu(A ^ Top, B ^ Top) ^ Top;
    return Down + ((A ^ B) & toBit(~Down));
  }

  MANGLED static u32 maxu(u32 A, u32 B) { return choose(geu(A, B), A, B); }
  MANGLED static u32 minu(u32 A, u32 B) { return choose(geu(A, B), B, A); }
  MANGLED static u32 maxs(u32 A, u32 B) { return choose(ges(A, B), A, B); }
  MANGLED static u32 mins(u32 A, u32 B) { return choose(ges(A, B), B, A); }

  MANGLED static u32 absdiffu(u32 A, u32 B) {
    if (Count == 2)
      return maxu(A, B) - minu(A, B);
    asm("vabsdiff4.u32.u32.u32 %0, %0, %1, %2;" : "+r"(A) : "r"(B), "r"(0));
    return A;
  }
  MANGLED static u32 sadu(u32 A, u32 B) {
    if (Count == 2)
      return (absdiffu(A, B) >> 16) + (absdiffu(A, B) & 0xffff);
    asm("vabsdiff4.u32.u32.u32.add %0, %0, %1, %2;" : "+r"(A) : "r"(B), "r"(0));
    return A;
  }
  MANGLED static u32 absdiffs(u32 A, u32 B) {
    return absdiffu(A ^ Top, B ^ Top);
  }
  MANGLED static u32 sads(u32 A, u32 B) { return sadu(A ^ Top, B ^ Top); }
  MANGLED static u32 abs(u32 A) { return absdiffs(A, 0); }
  MANGLED static u32 absss(u32 A) { return abs(A) - toBit(abs(A)); }
  MANGLED static u32 neg(u32 A) { return sub(0, A); }
  MANGLED static u32 negss(u32 A) { return subss(0, A); }
};

} // namespace

#define FOR_BOTH(Name, Parameters, Result)                                     \
  BUILTIN u32 __v##Name##2 Parameters {                                        \
    using L = Lanes<2>;                                                        \
    return Result;                                                             \
  }                                                                            \
  BUILTIN u32 __v##Name##4 Parameters {                                        \
    using L = Lanes<4>;                                                        \
    return Result;                                                             \
  }
#define UNARY(Name) FOR_BOTH(Name, (u32 A), L::Name(A))
#define BINARY(Name) FOR_BOTH(Name, (u32 A, u32 B), L::Name(A, B))
#define TEST(Name, Test)                                                       \
  FOR_BOTH(cmp##Name, (u32 A, u32 B), L::toMask(Test))                         \
  FOR_BOTH(set##Name, (u32 A, u32 B), L::toBit(Test))
#define ORDERED(Sign)                                                          \
  TEST(ge##Sign, L::ge##Sign(A, B))                                            \
  TEST(le##Sign, L::ge##Sign(B, A))                                            \
  TEST(lt##Sign, ~L::ge##Sign(A, B))                                           \
  TEST(gt##Sign, ~L::ge##Sign(B, A))                                           \
  BINARY(max##Sign)                                                            \
  BINARY(min##Sign)                                                            \
  BINARY(avg##Sign)                                                            \
  BINARY(absdiff##Sign)                                                        \
  BINARY(sad##Sign)                                                            \
  BINARY(add##Sign##s)                                                         \
  BINARY(sub##Sign##s)

ORDERED(s)
ORDERED(u)
TEST(eq, L::eq(A, B))
TEST(ne, L::ne(A, B))
BINARY(add)
BINARY(sub)
BINARY(haddu)
UNARY(abs)
UNARY(absss)
UNARY(neg)
UNARY(negss)

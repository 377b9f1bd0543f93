#include "bundler/targets/PtxJoin.h"
#include "bundler/targets/PtxModule.h"
#include <gmock/gmock.h>

using namespace llvm;
using namespace offload;
using testing::HasSubstr;

static constexpr StringLiteral Header = ".version 8.8\n.target sm_80\n";

/// The tokens after the header with a space between them, or why it declines.
/// The last part owns \p Owned.
static std::string joined(Strings Texts, const Strings &Owned = {},
                          const Strings &Order = {}) {
  std::vector<PartCode> Parts;
  for (std::string &Text : Texts)
    Parts.push_back({Text.insert(0, Header.str())});
  Parts.back().Owned = Owned;
  Attempt<std::string> Ptx = joinPtx(Parts, Order);
  if (!Ptx)
    return "declined: " + Ptx.declined().Why;
  StringRef Rest = *Ptx;
  EXPECT_TRUE(Rest.consume_front(Header));
  std::string Tokens;
  for (StringRef Token; !(Token = takePtxToken(Rest)).empty();)
    Tokens += (Tokens.empty() ? "" : " ") + Token.str();
  return Tokens;
}

TEST(PtxJoin, DefinesAVariableBeforeItsUsers) {
  EXPECT_EQ(joined({".extern .global .u32 n; .visible .entry k() { ld n; }",
                    ".extern .global .u32 n; .global .u64 p = n;",
                    ".visible .global .u32 n = 1;"}),
            ".visible .global .u32 n = 1 ; .global .u64 p = n ; "
            ".visible .entry k ( ) { ld n ; }");
}

TEST(PtxJoin, KeepsTheModulesOrder) {
  EXPECT_EQ(joined({".const .u32 c; .const .u32 b;", ".const .u32 a;"}, {},
                   {"a", "unused", "b"}),
            ".const .u32 a ; .const .u32 b ; .const .u32 c ;");
}

TEST(PtxJoin, MergesCopiesThatDifferOnlyInTheirLabels) {
  EXPECT_EQ(joined({".func f_() { $L__BB0_1: bra $L__BB0_1; } // }",
                    ".func f_() { $L__BB7_1: bra $L__BB7_1; }"}),
            ".func f_ ( ) ; .func f_ ( ) { $L__BB0_1 : bra $L__BB0_1 ; }");
}

TEST(PtxJoin, RenamesCopiesWhoseCalleesDiffer) {
  EXPECT_EQ(joined({".func g_() { one; } .func f_() { call g_; }",
                    ".func g_() { two; } .func f_() { call g_; }"}),
            ".func g_ ( ) ; .func g_$1 ( ) ; .func f_ ( ) ; .func f_$1 ( ) ; "
            ".func g_ ( ) { one ; } .func g_$1 ( ) { two ; } "
            ".func f_ ( ) { call g_ ; } .func f_$1 ( ) { call g_$1 ; }");
}

TEST(PtxJoin, TheOwnerKeepsTheNameAndTheLinkage) {
  EXPECT_EQ(
      joined({".visible .func f_() { copy; }", ".visible .func f_() { own; }"},
             {"f_"}),
      ".visible .func f_ ( ) ; .func f_$1 ( ) ; "
      ".visible .func f_ ( ) { own ; } .func f_$1 ( ) { copy ; }");
}

TEST(PtxJoin, NumbersTheSourcesAnew) {
  EXPECT_EQ(joined({".entry a() { .loc 1 1 1 }\n.file 1 \"a}.cu\"\n",
                    ".entry b() { .loc 1 1 1 .loc 2 2 2 }\n"
                    ".file 1 \"b.h\"\n.file 2 \"a}.cu\"\n"}),
            ".entry a ( ) { .loc 1 1 1 } .entry b ( ) { .loc 2 1 1 .loc 1 2 2 }"
            " .file 1 \"a}.cu\" .file 2 \"b.h\"");
}

TEST(PtxJoin, DeclinesWhatItCannotJoin) {
  EXPECT_THAT(joined({".visible .global .u32 n_ = 1;",
                      ".visible .global .u32 n_ = 2;"}),
              HasSubstr("declined: its parts disagree about 'n_'"));
  EXPECT_THAT(joined({".extern .shared .b8 s[];", ".extern .shared .b32 s[];"}),
              HasSubstr("declined: its parts disagree about 's'"));
  EXPECT_THAT(joined({".func add() { one; }", ".func add() { two; }"}),
              HasSubstr("declined: its parts disagree about 'add'"));
  for (const char *Text :
       {".alias a, b;", ".entry k() {", ".section .debug_info { .b8 1 }"})
    EXPECT_THAT(joined({Text}), HasSubstr("declined: its PTX has")) << Text;
}

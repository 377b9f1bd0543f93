#include "driver/frontend/preamble/LeadingIncludes.h"
#include "clang/Basic/LangOptions.h"
#include "gmock/gmock.h"

using namespace offload;
using testing::ElementsAre;

static LeadingIncludes scan(StringRef Text, bool IsHeader = false) {
  clang::LangOptions Language;
  Strings Unused;
  clang::LangOptions::setLangDefaults(Language, clang::Language::CXX,
                                      llvm::Triple(), Unused,
                                      clang::LangStandard::lang_gnucxx17);
  return leadingIncludes(Text, Language, IsHeader);
}

/// For each step, the part of the file that is left to parse.
static Strings remainders(StringRef Text, bool IsHeader = false) {
  Strings Left;
  for (const LeadingDirective &Each : scan(Text, IsHeader).Directives)
    if (Each.EndsStep)
      Left.emplace_back(Text.substr(Each.End));
  return Left;
}

static Strings each(StringRef Text, StringRef LeadingDirective::*Field) {
  Strings Found;
  for (const LeadingDirective &Each : scan(Text).Directives)
    Found.emplace_back(Each.*Field);
  return Found;
}

TEST(LeadingIncludes, EndAtEachInclude) {
  EXPECT_THAT(
      remainders("#include <a>\n#include \"b\"\nint x;\n#include <c>\n"),
      ElementsAre("#include \"b\"\nint x;\n#include <c>\n",
                  "int x;\n#include <c>\n"));
}

TEST(LeadingIncludes, KeepConditionsWhole) {
  EXPECT_THAT(remainders("#if A\n#include <a>\n#endif\nx"), ElementsAre("x"));
  EXPECT_THAT(remainders("#if A\n#include <a>\nx\n#endif\n"), ElementsAre());
}

TEST(LeadingIncludes, LeaveWhatMayBeAGuardToClang) {
  for (StringRef End : {"", "// c\n", "#\n"})
    EXPECT_THAT(remainders(("#ifndef A\n#include <a>\n#endif\n" + End).str()),
                ElementsAre());
}

TEST(LeadingIncludes, AreTheSameWhateverTheCommentsAndLineEnds) {
  EXPECT_THAT(each("\xEF\xBB\xBF/* a */\r\n#define A\r\n#include <a> // b\r\nx",
                   &LeadingDirective::Text),
              ElementsAre("#define A", "#include <a>"));
}

TEST(LeadingIncludes, KnowWhatTheyName) {
  EXPECT_THAT(each("#include <a/b.h>\n# include \"a b\"\n#include NAME\nx",
                   &LeadingDirective::Header),
              ElementsAre("<a/b.h>", "\"a b\"", "NAME"));
}

TEST(LeadingIncludes, StopAtWhatClangMustSeeForItself) {
  for (StringRef Start :
       {"#pragma once\n", "#warning w\n", "#include <a//b>\n", "#line 9\n"})
    EXPECT_THAT(remainders((Start + "#include <a>\nx").str()), ElementsAre())
        << Start.str();
}

TEST(LeadingIncludes, FollowTheGuardOfAHeader) {
  for (StringRef Start :
       {"#ifndef G\n#define G\n", "#if !defined(G)\n#define G 1\n",
        "#pragma once\n#if ! defined G\n#define G\n",
        "#ifndef G\n/* c */\n#define G\n#pragma once\n"}) {
    std::string Text = (Start + "#include <a>\n#endif\n").str();
    EXPECT_EQ(scan(Text, true).Guard, "G") << Text;
    EXPECT_THAT(remainders(Text, true), ElementsAre("#endif\n")) << Text;
  }
  for (StringRef Start : {"#ifndef G\n#define H\n", "#ifndef G\n#define G 0\n",
                          "#ifndef G\n#define G\n#endif\n"})
    EXPECT_EQ(scan((Start + "#include <a>\nx").str(), true).Guard, "")
        << Start.str();
}

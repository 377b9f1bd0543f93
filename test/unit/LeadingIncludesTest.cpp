#include "driver/frontend/preamble/LeadingIncludes.h"
#include "gmock/gmock.h"

using namespace offload;
using testing::ElementsAre;

/// For each stop after the first, the part of the source that is left to parse.
static Strings remainders(StringRef Source) {
  LeadingIncludes Found = leadingIncludes(Source);
  Strings Left;
  for (const LeadingIncludes::Stop &Each : llvm::drop_begin(Found.Stops))
    Left.emplace_back(Source.substr(Each.Size));
  return Left;
}

static LeadingIncludes::Stop lastStop(StringRef Source) {
  return leadingIncludes(Source).Stops.back();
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

TEST(LeadingIncludes, AreTheSameWhateverTheCommentsAndLineEnds) {
  StringRef Saved =
      "\xEF\xBB\xBF/* a */\r\n#define A\r\n#include <a> // b\r\nx";
  EXPECT_EQ(leadingIncludes(Saved).text(lastStop(Saved)),
            "#define A\n#include <a>\n");
  EXPECT_EQ(lastStop(Saved).Name, lastStop("#define A\n#include <a>\ny").Name);
  EXPECT_NE(lastStop(Saved).Name, lastStop("#define B\n#include <a>\nx").Name);
}

TEST(LeadingIncludes, KnowWhenTheFolderMatters) {
  EXPECT_FALSE(lastStop("#include <a>\nx").LooksBeside);
  EXPECT_TRUE(lastStop("#include \"a\"\nx").LooksBeside);
  EXPECT_TRUE(lastStop("#include NAME\nx").LooksBeside);
}

TEST(LeadingIncludes, StopAtWhatClangMustSeeForItself) {
  for (StringRef Start :
       {"#pragma once\n", "#warning w\n", "#include <a//b>\n", "#line 9\n"})
    EXPECT_THAT(remainders((Start + "#include <a>\nx").str()), ElementsAre())
        << Start.str();
}

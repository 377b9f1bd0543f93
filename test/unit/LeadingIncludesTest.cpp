#include "driver/frontend/Shortcuts.h"
#include "gmock/gmock.h"

using namespace offload;
using testing::ElementsAre;

/// For each choice, the part of the source that is left to parse.
static Strings remainders(StringRef Source) {
  Strings Left;
  for (const LeadingIncludes &Each : leadingIncludes(Source))
    Left.emplace_back(Source.substr(Each.Size));
  Left.erase(Left.begin());
  return Left;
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
  EXPECT_EQ(leadingIncludes("\xEF\xBB\xBF/* a */\r\n#define A\r\n"
                            "#include <a> // b\r\nx")
                .back()
                .Text,
            "#define A\n#include <a>\n");
}

TEST(LeadingIncludes, KnowWhenTheFolderMatters) {
  EXPECT_FALSE(leadingIncludes("#include <a>\nx").back().LookBeside);
  EXPECT_TRUE(leadingIncludes("#include \"a\"\nx").back().LookBeside);
  EXPECT_TRUE(leadingIncludes("#include NAME\nx").back().LookBeside);
}

TEST(LeadingIncludes, StopAtWhatClangMustSeeForItself) {
  for (StringRef Start : {"#pragma once\n", "#warning w\n", "/* /* */\n",
                          "// a \\\nb\n", "#include <a//b>\n", "#line 9\n"})
    EXPECT_THAT(remainders((Start + "#include <a>\nx").str()), ElementsAre())
        << Start.str();
}

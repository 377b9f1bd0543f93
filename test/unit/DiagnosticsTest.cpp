#include "driver/exec/report/Diagnostics.h"
#include <gtest/gtest.h>

using namespace offload;

TEST(Diagnostics, LeavesAPlainCompileAlone) {
  StringRef Text = "banner\na.c:1:1: warning: w\na.c:2:1: error: e\n"
                   "1 warning and 1 error generated.\n";
  EXPECT_EQ(mergeDiagnostics({{"", Text}}), Text);
}

TEST(Diagnostics, KeepsRepeatsWithinAPass) {
  EXPECT_EQ(mergeDiagnostics({{"sm_80", "a: warning: w\n"},
                              {"host", "a: warning: w\na: warning: w\n"}}),
            "a: warning: w\nnote: applies to sm_80, host\n"
            "a: warning: w\nnote: applies to host\n");
}

TEST(Diagnostics, DifferentNotesAreDifferentDiagnostics) {
  EXPECT_EQ(mergeDiagnostics({{"sm_80", "a: error: e\nb: note: one\n"},
                              {"sm_90", "a: error: e\nb: note: two\n"}}),
            "a: error: e\nb: note: one\nnote: applies to sm_80\n"
            "a: error: e\nb: note: two\nnote: applies to sm_90\n");
}

TEST(Diagnostics, IgnoresTheIncludeStack) {
  EXPECT_EQ(mergeDiagnostics(
                {{"sm_80", "In file included from a:1:\nb: warning: w\n"},
                 {"host", "b: warning: w\n"}}),
            "In file included from a:1:\nb: warning: w\n"
            "note: applies to sm_80, host\n");
}

TEST(Diagnostics, SourceLinesAndNotesAreNotErrors) {
  EXPECT_FALSE(containsError("a: warning: w\n    1 | puts(\" error: \");\n"
                             "12345 | // error: x\nb: note: no error: here\n"));
  EXPECT_TRUE(containsError("nvlink error   : Undefined reference\n"));
  EXPECT_TRUE(containsError("ptxas a.s, line 3; fatal   : Parsing\n"));
}

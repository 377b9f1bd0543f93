#include "driver/steps/DependencyFile.h"
#include <gtest/gtest.h>

using namespace offload;

TEST(DependencyFile, KeepsEscapesAndDropsRepeats) {
  EXPECT_EQ(mergeDependencies({"a\\ b.o c.o: a.cu \\\n  x\\ y.h\nx\\ y.h:\n",
                               "other.o: a.cu $$z\\#.h x\\ y.h\n"},
                              /*Phony=*/false),
            "a\\ b.o c.o: a.cu \\\n  x\\ y.h \\\n  $$z\\#.h\n");
}

TEST(DependencyFile, GivesHeadersPhonyRules) {
  EXPECT_EQ(mergeDependencies({"a.o: a.cu\n", "a.o: a.cu b.h\n"}, true),
            "a.o: a.cu \\\n  b.h\nb.h:\n");
}

TEST(DependencyFile, KeepsQuotedNamesWhole) {
  EXPECT_EQ(mergeDependencies({"a.o: \"x y.h\"\n", "a.o: \"x z.h\"\n"}, false),
            "a.o: \"x y.h\" \\\n  \"x z.h\"\n");
}

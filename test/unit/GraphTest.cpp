#include "driver/graph/Print.h"
#include <gmock/gmock.h>

using namespace offload;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Graph, OrdersJobsByTheirFiles) {
  Graph Plan;
  Plan.add({.Inputs = {"a.cu"}, .Outputs = {"image"}});
  Plan.add({.Inputs = {"a.cu"}, .LateInputs = {"image"}, .Outputs = {"a.o"}});
  Plan.add({.Inputs = {"a.o", "a.o"}, .Outputs = {"app"}});
  EXPECT_THAT(Plan.jobs()[1].After, IsEmpty());
  EXPECT_THAT(Plan.jobs()[1].LateAfter, ElementsAre(0));
  EXPECT_THAT(Plan.jobs()[2].After, ElementsAre(1));
}

TEST(Graph, AFileIsRewrittenOnlyAfterItsReaders) {
  Graph Plan;
  Plan.add({.Outputs = {"x.s"}});
  Plan.add({.Inputs = {"x.s"}, .SideOutputs = {"log"}});
  Plan.add({.Outputs = {"x.s"}});
  Plan.add({.SideOutputs = {"log"}});
  EXPECT_THAT(Plan.jobs()[2].After, ElementsAre(0, 1));
  EXPECT_THAT(Plan.jobs()[3].After, ElementsAre(1));
}

TEST(Graph, StandardOutputOrdersNothing) {
  Graph Plan;
  Plan.add({.Inputs = {"-"}, .Outputs = {"-"}});
  Plan.add({.Inputs = {"-"}, .Outputs = {"-"}});
  EXPECT_THAT(Plan.jobs()[1].After, IsEmpty());
}

TEST(Print, QuotesForTheShell) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printCommand(Out, {"cc", "`a` $b \"c\" \\"}, /*Quote=*/true);
  EXPECT_EQ(Text, R"( "cc" "\`a\` \$b \"c\" \\")"
                  "\n");
}

#include "driver/graph/Print.h"
#include <gmock/gmock.h>

using namespace offload;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Graph, OrdersJobsByTheirFiles) {
  Graph Plan;
  Plan.add({{.Inputs = {"a.cu"}, .Outputs = {"image"}}});
  Plan.add({{.Inputs = {"a.cu"}, .LateInputs = {"image"}, .Outputs = {"a.o"}}});
  Plan.add({{.Inputs = {"a.o", "a.o"}, .Outputs = {"app"}}});
  EXPECT_THAT(Plan.nodes()[1].After, IsEmpty());
  EXPECT_THAT(Plan.nodes()[1].LateAfter, ElementsAre(0));
  EXPECT_THAT(Plan.nodes()[2].After, ElementsAre(1));
}

TEST(Graph, AFileIsRewrittenOnlyAfterItsReaders) {
  Graph Plan;
  Plan.add({{.Outputs = {"x.s"}}});
  Plan.add({{.Inputs = {"x.s"}, .SideOutputs = {"log"}}});
  Plan.add({{.Outputs = {"x.s"}}});
  Plan.add({{.SideOutputs = {"log"}}});
  EXPECT_THAT(Plan.nodes()[2].After, ElementsAre(0, 1));
  EXPECT_THAT(Plan.nodes()[3].After, ElementsAre(1));
}

TEST(Graph, StandardOutputOrdersNothing) {
  Graph Plan;
  Plan.add({{.Inputs = {"-"}, .Outputs = {"-"}}});
  Plan.add({{.Inputs = {"-"}, .Outputs = {"-"}}});
  EXPECT_THAT(Plan.nodes()[1].After, IsEmpty());
}

TEST(Graph, GivesBackEachJobsCommand) {
  Job Link{{.Outputs = {"out"}}};
  Link.Args = {"ld", "-o", Argument::output("", "out"),
               Argument::input("@", "a,b", FileType::List)};
  Link.Args.back().QuotesCommas = true;
  Graph Plan;
  Plan.add(Link);
  EXPECT_THAT(Plan.job(0).command(),
              ElementsAre("ld", "-o", "out", "@\"a,b\""));
  EXPECT_EQ(Plan.job(0).pathOf(Argument::Input, FileType::List), "a,b");
}

TEST(Graph, IsTheSameOnceCompacted) {
  Graph Plan;
  Plan.add({{.Unit = "a", .Family = "f", .Outputs = {"x", "-"}}, {{"one"}}});
  Plan.add({{.Unit = "a", .Family = "f", .LateInputs = {"x"}}, {{"two"}}});
  Plan.add({{.Inputs = {"x"}, .Outputs = {"x"}}, {{"three"}}});
  auto Printed = [&] {
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    printJson(Out, Plan);
    return Text;
  };
  std::string Before = Printed();
  Plan.compact();
  EXPECT_EQ(Printed(), Before);
  EXPECT_EQ(Plan.producer("x"), 2U);
  EXPECT_FALSE(Plan.producer("-"));
  EXPECT_THAT(Plan.nodes()[0].Followers, ElementsAre(1));
  EXPECT_EQ(Plan.nodes()[1].ParsingJob, 0U);
}

TEST(Job, RedirectsOnlyItsOutput) {
  Job Copy;
  Copy.Args = {"cp", "k.o", Argument::input("", "k.o"),
               Argument::output("--to=", "k.o")};
  EXPECT_FALSE(Copy.redirect("cp", "elsewhere"));
  EXPECT_TRUE(Copy.redirect("k.o", "staged/k.o"));
  EXPECT_THAT(Copy.command(),
              ElementsAre("cp", "k.o", "k.o", "--to=staged/k.o"));
}

TEST(Job, ConditionsGoThroughAStep) {
  Job Link;
  Link.Args = {"ld", "a.o"};
  Link.Args.back().Conditions = {"chosen"};
  EXPECT_THAT(Link.command(),
              ElementsAre(testing::_, "--offload-step=if-selected", "--", "ld",
                          "--if=chosen", "a.o"));
}

TEST(Print, QuotesForTheShell) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  printCommand(Out, {"cc", "`a` $b \"c\" \\"}, /*Quote=*/true);
  EXPECT_EQ(Text, R"( "cc" "\`a\` \$b \"c\" \\")"
                  "\n");
}

#include "driver/frontend/OptionClasses.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/Option.h"
#include "gmock/gmock.h"
#include <set>

using namespace offload;
using llvm::opt::Option;

/// The names that Clang's front end takes, other than aliases.
static std::set<std::string> clangsOptions() {
  const llvm::opt::OptTable &Table = clang::getDriverOptTable();
  std::set<std::string> Names;
  for (unsigned ID = 1; ID <= Table.getNumOptions(); ++ID) {
    Option Each = Table.getOption(ID);
    if (Each.hasVisibilityFlag(clang::options::CC1Option) &&
        Each.getKind() > Option::UnknownClass)
      Names.insert(Each.getUnaliasedOption().getPrefixedName().str());
  }
  return Names;
}

TEST(OptionClasses, CoverClangsTable) {
  std::set<std::string> Names = clangsOptions();
  ASSERT_TRUE(Names.contains("-emit-obj"));
  for (const std::string &Name : Names)
    EXPECT_TRUE(classifiedOptions().contains(Name)) << Name;
}

TEST(OptionClasses, NameEachOptionOnce) {
  std::set<StringRef> Names;
  std::set<const OptionClass *> Classes;
  for (const auto &Each : classifiedOptions())
    Classes.insert(Each.second);
  ASSERT_FALSE(Classes.empty());
  for (const OptionClass *Class : Classes) {
    llvm::SmallVector<StringRef> Listed;
    llvm::SplitString(Class->Options, Listed);
    for (StringRef Name : Listed)
      EXPECT_TRUE(Names.insert(Name).second) << Name.str();
  }
}

TEST(OptionClasses, TurnEverythingOffForAnUnknownOption) {
  EXPECT_EQ(classOf("-ffrom-a-later-clang").Effect, RulesOut::Everything);
  EXPECT_EQ(classOf("-ffast-math").Effect, RulesOut::Nothing);
}

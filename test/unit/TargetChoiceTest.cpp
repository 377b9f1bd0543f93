#include "wrapper/select/TargetChoice.h"
#include <gtest/gtest.h>
#include <random>

using namespace offload;

/// The plan is made before the members are known, so it has to hold whichever
/// of them the linker takes.
TEST(TargetChoice, EverySelectionFitsThePlan) {
  const Strings Archs = {"gfx906", "gfx90a", "gfx90a:xnack+"};
  std::mt19937 Random(1);
  auto Coin = [&] { return Random() % 2 == 0; };
  for (int Case = 0; Case < 2000; ++Case) {
    std::vector<FatObject> Objects(1 + Random() % 4);
    std::vector<const FatObject *> All, Linked;
    std::set<const FatObject *> Called;
    for (FatObject &Object : Objects) {
      Object.Lazy = Coin();
      Object.HasEntries = Coin();
      OffloadKind Kind =
          Coin() ? OffloadKind::OFK_HIP : OffloadKind::OFK_OpenMP;
      for (const std::string &Arch : Archs)
        if (Coin())
          Object.Images.push_back({{Kind, "amdgcn-amd-amdhsa", Arch}});
      All.push_back(&Object);
      if (Coin())
        Called.insert(&Object);
      if (!Object.Lazy || Coin())
        Linked.push_back(&Object);
    }
    Strings Requested;
    if (Coin())
      Requested.push_back(Archs[Random() % Archs.size()]);

    std::vector<DeviceTarget> Chosen = chooseTargets(Linked, Called, Requested);
    size_t Planned = 0;
    for (const auto &[Target, Certain] : possibleTargets(All, Requested)) {
      bool IsChosen = llvm::is_contained(Chosen, Target);
      EXPECT_TRUE(IsChosen || !Certain) << "case " << Case;
      Planned += IsChosen;
    }
    EXPECT_EQ(Planned, Chosen.size()) << "case " << Case;
  }
}

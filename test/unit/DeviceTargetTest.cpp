#include "bundler/DeviceTarget.h"
#include <gtest/gtest.h>

using namespace offload;

static DeviceTarget target(const char *Arch) {
  return {OffloadKind::OFK_OpenMP, "gpu", Arch};
}

static bool serves(const char *Code, const char *Image) {
  return target(Code).serves(target(Image));
}

TEST(DeviceTarget, UnsetFeaturesServeEitherSetting) {
  EXPECT_TRUE(serves("gfx90a", "gfx90a:xnack+"));
  EXPECT_TRUE(serves("gfx90a:xnack+", "gfx90a:sramecc-:xnack+"));
  EXPECT_FALSE(serves("gfx90a:xnack+", "gfx90a"));
  EXPECT_FALSE(serves("gfx90a:xnack-", "gfx90a:xnack+"));
  EXPECT_FALSE(serves("gfx908", "gfx90a"));
}

TEST(DeviceTarget, GenericCodeServesItsFamily) {
  EXPECT_TRUE(serves("gfx9-4-generic", "gfx950:xnack+"));
  EXPECT_FALSE(serves("gfx9-4-generic:xnack-", "gfx950:xnack+"));
  EXPECT_FALSE(serves("gfx9-generic", "gfx908"));
  EXPECT_FALSE(serves("gfx12-generic", "gfx1250"));
  EXPECT_FALSE(serves("gfx906", "gfx9-generic"));
}

TEST(DeviceTarget, NvidiaCodeServesLaterGpusOfItsVersion) {
  EXPECT_TRUE(serves("sm_80", "sm_89"));
  EXPECT_FALSE(serves("sm_86", "sm_80"));
  EXPECT_FALSE(serves("sm_80", "sm_90"));
  EXPECT_FALSE(serves("sm_80", "sm_87"));
  EXPECT_TRUE(serves("sm_90", "sm_90a"));
  EXPECT_FALSE(serves("sm_90a", "sm_90"));
  EXPECT_TRUE(serves("sm_100f", "sm_103a"));
  EXPECT_TRUE(serves("sm_120", "sm_121f"));
  EXPECT_FALSE(serves("sm_100f", "sm_120f"));
  EXPECT_FALSE(serves("sm_100a", "sm_103a"));
}

TEST(DeviceTarget, IncludesOnlySpecialCases) {
  EXPECT_TRUE(target("sm_90").includes(target("sm_90a")));
  EXPECT_TRUE(target("sm_100f").includes(target("sm_103a")));
  EXPECT_TRUE(target("gfx11-generic").includes(target("gfx1100")));
  EXPECT_FALSE(target("sm_80").includes(target("sm_86")));
  EXPECT_FALSE(target("gfx90a").includes(target("gfx90a")));
}

TEST(DeviceTarget, AnUnknownTargetIsNoVendors) {
  EXPECT_FALSE(serves("xe2", "xe2:xnack+"));
  EXPECT_EQ(TargetRules::ofArch("xe2"), nullptr);
  for (const char *Triple : {"spirv64-intel", "gpu", ""})
    EXPECT_EQ((DeviceTarget{.Triple = Triple}.rules()), nullptr) << Triple;
  EXPECT_EQ(DeviceTarget{.Triple = "amdgcn-amd-amdhsa"}.rules(), &amdRules());
  EXPECT_EQ(DeviceTarget{.Triple = "nvptx64-nvidia-cuda"}.rules(),
            &nvidiaRules());
  EXPECT_EQ(DeviceTarget{.Triple = "aarch64"}.rules(), &cpuRules());
}

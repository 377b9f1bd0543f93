#include "bundler/ClangBundle.h"
#include "bundler/CudaFatBinary.h"
#include "bundler/OffloadPackage.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>
#include <random>

using namespace offload;
using llvm::cantFail;
using llvm::errorToBool;

static std::string randomBytes(std::mt19937 &Random) {
  std::string Bytes(Random() % 5000, '\0');
  for (char &C : Bytes)
    C = static_cast<char>(Random());
  return Bytes;
}

TEST(Bundle, RoundTripsAtEveryAlignment) {
  std::mt19937 Random(1);
  for (uint64_t Alignment : {1, 8, 4096}) {
    Strings Codes = {"", randomBytes(Random), randomBytes(Random)};
    std::vector<BundleEntry> Entries;
    for (const std::string &Code : Codes)
      Entries.push_back({"id" + std::to_string(Entries.size()), Code});

    std::string Bundle = cantFail(decompressBundle(
        cantFail(compressBundle(writeBundle(Entries, Alignment), {}))));
    std::vector<BundleEntry> Read = cantFail(readBundle(Bundle));
    ASSERT_EQ(Read.size(), Entries.size());
    for (auto [Got, Wanted] : llvm::zip(Read, Entries)) {
      EXPECT_EQ(Got.ID, Wanted.ID);
      EXPECT_EQ(Got.Bytes, Wanted.Bytes);
      EXPECT_EQ((Got.Bytes.data() - Bundle.data()) % Alignment, 0U);
    }
  }
}

TEST(Bundle, EveryTruncationIsAnError) {
  std::string Bundle = writeBundle({{"a", "first"}, {"b", "second"}}, 1);
  for (size_t Size = 0; Size < Bundle.size(); ++Size)
    EXPECT_TRUE(errorToBool(readBundle(Bundle.substr(0, Size)).takeError()))
        << Size;
}

TEST(Bundle, TextWithCrlfGainsNoByte) {
  std::string Text = llvm::join(
      llvm::split(writeTextBundle({{"a", "one\n"}}, ";"), '\n'), "\r\n");
  std::vector<BundleEntry> Read = cantFail(readTextBundle(Text, ";"));
  ASSERT_EQ(Read.size(), 1U);
  EXPECT_EQ(Read[0].ID, "a");
  EXPECT_EQ(Read[0].Bytes, "one\r\n");
}

TEST(Bundle, TextRoundTrips) {
  std::string Text = writeTextBundle({{"a", "one\n"}, {"b", ""}}, ";");
  std::vector<BundleEntry> Read = cantFail(readTextBundle(Text, ";"));
  ASSERT_EQ(Read.size(), 2U);
  EXPECT_EQ(Read[0].Bytes, "one\n");
  EXPECT_EQ(Read[1].ID, "b");
  EXPECT_TRUE(cantFail(readTextBundle("int x;", "//")).empty());
  EXPECT_TRUE(errorToBool(readTextBundle(Text.substr(0, 50), ";").takeError()));
}

TEST(Bundle, NormalizesIDs) {
  EXPECT_EQ(normalizeBundleID("host-x86_64-pc-linux-gnu"),
            "host-x86_64-pc-linux-gnu-");
  EXPECT_EQ(normalizeBundleID("hip-amdgcn-amd-amdhsa-unknown-gfx9-4-generic"),
            "hip-amdgcn-amd-amdhsa--gfx9-4-generic");
}

TEST(Package, RoundTrips) {
  DeviceTarget Target{OffloadKind::OFK_HIP, "amdgcn-amd-amdhsa", "gfx90a"};
  std::string Bytes = writePackage({{Target, "odd"}, {Target, "four"}});
  std::vector<DeviceImage> Read = cantFail(readPackage(Bytes));
  ASSERT_EQ(Read.size(), 2U);
  EXPECT_EQ(Read[1].Target, Target);
  EXPECT_EQ(Read[1].Bytes, "four");
}

TEST(FatBinary, RefusesAPayloadPastTheEnd) {
  StringRef Header("\x50\xED\x55\xBA\1\0\x10\0\x40\0\0\0\0\0\0\0", 16);
  StringRef Rest = Header;
  EXPECT_EQ(llvm::toString(consumeFatBinary(Rest).takeError()),
            "the fat binary is truncated");
}

TEST(Package, RefusesEveryTruncation) {
  std::string Bytes =
      writePackage({{{OffloadKind::OFK_HIP, "amdgcn", "gfx90a"}, "code"}});
  for (size_t Size = 1; Size < Bytes.size(); ++Size)
    EXPECT_TRUE(llvm::errorToBool(
        readPackage(StringRef(Bytes).take_front(Size)).takeError()))
        << Size;
}

TEST(Bundle, ReadsTheTargetInAnID) {
  for (const char *ID :
       {"hip-amdgcn-amd-amdhsa--gfx9-4-generic:xnack+",
        "hipv4-amdgcn-amd-amdhsa-unknown-gfx9-4-generic:xnack+",
        "hip-amdgcn-amd-amdhsa-gfx9-4-generic:xnack+"})
    EXPECT_EQ(bundleTarget(ID).str(),
              "hip,amdgcn-amd-amdhsa,gfx9-4-generic:xnack+");
}

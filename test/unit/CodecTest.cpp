#include "support/Digest.h"
#include <gmock/gmock.h>

using namespace offload;

namespace {

struct Sample {
  int64_t Number = 0;
  Strings Words;
  std::optional<Digest> Hash;
  std::variant<std::monostate, std::string> Either;

  bool operator==(const Sample &) const = default;
  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(Sample &S) {
    return std::tie(S.Number, S.Words, S.Hash, S.Either);
  }
};

} // namespace

static Sample sample() {
  return {-5, {"", std::string("a\0\xff", 3)}, digestOf("x"), "text"};
}

TEST(Codec, GivesBackWhatItWasGiven) {
  EXPECT_EQ(decode<Sample>(encode(sample())), sample());
  EXPECT_EQ(decode<Sample>(encode(Sample())), Sample());
}

TEST(Codec, RefusesBytesThatAreMissingOrLeftOver) {
  std::string Bytes = encode(sample());
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_FALSE(decode<Sample>(Bytes.substr(0, Size))) << Size;
  EXPECT_FALSE(decode<Sample>(Bytes + '\0'));
}

TEST(Codec, RefusesCountsThatLie) {
  EXPECT_FALSE(decode<Strings>(encode(UINT64_MAX, "one")));
  EXPECT_FALSE(decode<std::string>(encode(UINT64_MAX, "one")));
  EXPECT_FALSE(decode<decltype(Sample::Either)>(encode(2)));
}

TEST(Codec, KeepsFieldsApartInAKey) {
  EXPECT_NE(digestOfFields("ab", "c"), digestOfFields("a", "bc"));
  EXPECT_NE(digestOfFields(Strings{"a"}, Strings{}),
            digestOfFields(Strings{}, Strings{"a"}));
}

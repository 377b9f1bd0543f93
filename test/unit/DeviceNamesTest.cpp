#include "runtime-glue/DeviceNames.h"
#include <gmock/gmock.h>

using namespace offload;
using namespace testing;

TEST(DeviceNames, SplitsOffTheCompilationID) {
  EXPECT_EQ(compilationIDIn("_ZL2st.static.e69e62"), "e69e62");
  EXPECT_EQ(compilationIDIn("_ZL2skv__intern__7113"), "7113");
  EXPECT_EQ(compilationIDIn("my__static__table"), "");
  EXPECT_EQ(quotedName("_ZL2skv.intern.7113"), "'sk()'");
}

TEST(DeviceNames, NamesATargetRegionByItsPlace) {
  EXPECT_EQ(quotedName("__omp_offloading_fd01_a3_"
                       "_Z7my_loopi_l12_1"),
            "'my_loop(int)' (the target region at line 12)");
}

TEST(DeviceNames, FindsTheKernelOfAStub) {
  EXPECT_THAT(kernelsOfStub("__device_stub__plain"), ElementsAre("plain"));
  EXPECT_THAT(kernelsOfStub("_Z16__device_stub__kPi"), ElementsAre("_Z1kPi"));
  EXPECT_THAT(kernelsOfStub("_ZN3ns217__device_stub__k1Ev"),
              Contains("_ZN3ns22k1Ev"));
  EXPECT_THAT(kernelsOfStub("_Z1kPi"), IsEmpty());
}

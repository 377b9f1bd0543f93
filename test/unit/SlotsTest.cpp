#include "driver/exec/slots/JobSlots.h"
#include "support/files/FileBytes.h"
#include "support/process/MemoryFile.h"
#include "support/process/Resources.h"
#include "llvm/Support/FileSystem.h"
#include <gtest/gtest.h>
#include <sys/wait.h>

using namespace offload;

TEST(MakeFlags, ReadsEachFormOfTheJobserver) {
  EXPECT_EQ(MakeFlags::parse("ks -j4 --jobserver-auth=3,4").Jobs, 4U);
  EXPECT_EQ(MakeFlags::parse(" --jobserver-fds=5,6 -j").Jobserver, "5,6");
  EXPECT_EQ(MakeFlags::parse("--jobserver-auth=fifo:/a\\ b").Jobserver,
            "fifo:/a b");
  EXPECT_EQ(MakeFlags::parse("-- FLAGS=x -j9").Jobs, std::nullopt);
}

TEST(Jobserver, RefusesDescriptorsThatAreNotItsPipe) {
  Descriptor First = memoryFile(), Second(::dup(First.get()));
  EXPECT_FALSE(Jobserver::connect(std::to_string(First.get()) + "," +
                                  std::to_string(Second.get())));
  EXPECT_FALSE(Jobserver::connect("900,901"));
  EXPECT_FALSE(Jobserver::connect(""));
}

/// What a new process counts.
static int countedByAnother(const std::string &Path) {
  pid_t Pid = ::fork();
  if (Pid == 0)
    ::_exit(static_cast<int>(MachineLoad(Path.c_str()).jobsOfOthers()));
  int Status = 0;
  ::waitpid(Pid, &Status, 0);
  return WEXITSTATUS(Status);
}

TEST(MachineLoad, OthersSeeTheCountRiseAndFall) {
  Descriptor File = memoryFile();
  std::string Path = pathOf(File);
  MachineLoad Load(Path.c_str());
  for (int Jobs : {3, 5, 1, 0}) {
    Load.publish(Jobs);
    EXPECT_EQ(countedByAnother(Path), Jobs);
    EXPECT_EQ(Load.jobsOfOthers(), 0U);
  }
}

namespace {

/// A folder that stands for the root.
struct Limits : testing::Test {
  void SetUp() override {
    ::unsetenv("MAKEFLAGS");
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("memory", Root));
    for (StringRef Folder :
         {"/proc/self", "/sys/fs/cgroup/build/step",
          "/sys/fs/cgroup/memory/job", "/sys/fs/cgroup/cpu/job"})
      ASSERT_FALSE(llvm::sys::fs::create_directories(Root + Folder));
  }
  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Root));
  }
  void write(StringRef Path, StringRef Text) const {
    llvm::cantFail(writeFile((Root + Path).str(), Text));
  }

  llvm::SmallString<128> Root;
};

} // namespace

TEST_F(Limits, TheTightestLimitCounts) {
  EXPECT_EQ(freeMemory(Root), UINT64_MAX);
  write("/proc/meminfo", "MemFree: 1 kB\nMemAvailable:   8 kB\n");
  EXPECT_EQ(freeMemory(Root), 8192U);
  write("/proc/self/cgroup", "0::/build/step\n");
  write("/sys/fs/cgroup/build/step/memory.max", "max\n");
  write("/sys/fs/cgroup/build/memory.max", "5000\n");
  write("/sys/fs/cgroup/build/memory.current", "4900\n");
  write("/sys/fs/cgroup/build/memory.stat",
        "anon 4000\ninactive_file 600\nactive_file 300\n");
  EXPECT_EQ(freeMemory(Root), 1000U);
  write("/sys/fs/cgroup/build/memory.high", "4500\n");
  EXPECT_EQ(freeMemory(Root), 500U);
}

TEST_F(Limits, TheTightestQuotaIsRoundedUp) {
  write("/proc/self/cgroup", "0::/build/step\n");
  write("/sys/fs/cgroup/build/step/cpu.max", "max 100000\n");
  EXPECT_EQ(coresInQuota(Root), UINT_MAX);
  write("/sys/fs/cgroup/cpu.max", "800000 100000\n");
  write("/sys/fs/cgroup/build/cpu.max", "125000 50000\n");
  EXPECT_EQ(coresInQuota(Root), 3U);
}

TEST_F(Limits, AQuotaOfTheOlderGroupsLimitsTheJobs) {
  write("/proc/self/cgroup", "3:cpuset:/other\n2:cpuacct,cpu:/job\n");
  write("/sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
  write("/sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(coresInQuota(Root), UINT_MAX);
  write("/sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(coresInQuota(Root), 1U);
  JobSlots Slots(Root);
  EXPECT_TRUE(Slots.tryAcquire());
  EXPECT_FALSE(Slots.tryAcquire());
  EXPECT_EQ(Slots.wakeup().Milliseconds, -1);
}

TEST_F(Limits, TheOlderControlGroupsCountToo) {
  write("/proc/self/cgroup", "10:pids:/\n4:memory:/job\n0::/\n");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(freeMemory(Root), UINT64_MAX);
  write("/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "5000\n");
  write("/sys/fs/cgroup/memory/job/memory.usage_in_bytes", "4900\n");
  write("/sys/fs/cgroup/memory/job/memory.stat",
        "active_file 1\ntotal_inactive_file 600\ntotal_active_file 300\n");
  EXPECT_EQ(freeMemory(Root), 1000U);
}

TEST_F(Limits, ShortageHoldsBackAllJobsButTheFirst) {
  JobSlots Slots(Root);
  Slots.setLimit(4);
  write("/proc/meminfo", "MemAvailable: 1000 kB\n");
  EXPECT_TRUE(Slots.tryAcquire());
  EXPECT_FALSE(Slots.tryAcquire());
  EXPECT_GT(Slots.wakeup().Milliseconds, 0);
  write("/proc/meminfo", "MemAvailable: 2000000 kB\n");
  EXPECT_TRUE(Slots.tryAcquire());
  Slots.expectMemory(2ULL << 30);
  EXPECT_FALSE(Slots.tryAcquire());
}

#include "driver/exec/Child.h"
#include "driver/exec/JobSlots.h"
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

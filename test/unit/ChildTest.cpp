#include "driver/exec/Child.h"
#include <gmock/gmock.h>

using namespace offload;

TEST(Child, ALostStatusIsAFailure) {
  sigset_t Mask;
  sigemptyset(&Mask);
  // The kernel then reaps the child itself.
  auto *Before = std::signal(SIGCHLD, SIG_IGN);
  Child Started = llvm::cantFail(Child::start(
      {}, [](const Job &, const Supervisor &) { return 3; }, "", Mask));
  std::optional<JobResult> Result = Started.reap(/*Wait=*/true);
  std::signal(SIGCHLD, Before);
  ASSERT_TRUE(Result);
  EXPECT_FALSE(Result->succeeded());
  EXPECT_THAT(Result->Err, testing::HasSubstr("cannot learn how a job ended"));
}

#include "driver/cache/Store.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>
#include <gmock/gmock.h>
#include <sys/wait.h>

using namespace offload;
using namespace std::chrono_literals;

TEST(Store, NobodyWaitsForTheLockOfASuspendedProcess) {
  llvm::SmallString<128> Folder;
  ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("store", Folder));
  Store Cache(Folder.str().str(), /*Limit=*/1 << 20);
  pid_t Holder = ::fork();
  if (Holder == 0) {
    Descriptor Lock = Cache.lock("name", 0ms);
    ::raise(SIGSTOP);
    ::_exit(Lock ? 0 : 1);
  }
  int Status = 0;
  ::waitpid(Holder, &Status, WUNTRACED);
  EXPECT_FALSE(Cache.lock("name", 24h));
  EXPECT_TRUE(Cache.lock("another", 0ms));

  ::kill(Holder, SIGCONT);
  EXPECT_TRUE(Cache.lock("name", 24h));
  ::waitpid(Holder, &Status, 0);
  EXPECT_EQ(Status, 0);
  EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder));
}

#include "driver/reuse/preamble/Server.h"
#include "driver/reuse/preamble/Pool.h"
#include "driver/reuse/preamble/RemoteObserver.h"
#include "support/files/FileBytes.h"
#include "support/process/Fork.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {
namespace {

/// Until the pause it observes for itself, and after it for a job.
class Server : public RemoteObserver {
public:
  explicit Server(const PreambleOrder &Order) : Order(Order) {}
  Strings pause();

private:
  [[noreturn]] void refuse(const Twine &Why) const;
  [[noreturn]] void giveUp(const Twine &Why) override {
    if (isConnected())
      RemoteObserver::giveUp(Why);
    refuse(Why);
  }
  [[noreturn]] void fail() override {
    if (isConnected())
      RemoteObserver::fail();
    refuse("its headers have diagnostics");
  }
  Strings serve(LocalSocket Listener, uint64_t Bytes);

  const PreambleOrder &Order;
};

} // namespace

/// What this process holds that is in no file.
static uint64_t privateMemory() {
  auto Text = MemoryBuffer::getFileAsStream("/proc/self/statm");
  SmallVector<StringRef> Pages;
  if (Text)
    (*Text)->getBuffer().split(Pages, ' ');
  uint64_t Resident = 0, Shared = 0;
  if (Pages.size() < 3 || !to_integer(Pages[1], Resident) ||
      !to_integer(Pages[2], Shared))
    return UINT64_MAX;
  return (Resident - Shared) * sys::Process::getPageSizeEstimate();
}

/// Lets go of the build: its terminal's signals, its folder, and its pipes,
/// with the jobserver's tokens and the locks.
static void detach(const LocalSocket &Kept) {
  ::setpgid(0, 0);
  ::prctl(PR_SET_NAME, "offload-paused");
  std::ignore = ::chdir("/");
  int Nothing = ::open("/dev/null", O_RDWR);
  for (int Stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    ::dup2(Nothing, Stream);
  std::vector<int> Open;
  std::error_code Code;
  for (sys::fs::directory_iterator At("/proc/self/fd", Code), End; At != End;
       At.increment(Code))
    to_integer(sys::path::filename(At->path()), Open.emplace_back());
  for (int Each : Open)
    if (Each > STDERR_FILENO && Each != Kept.descriptor())
      ::close(Each);
}

void Server::refuse(const Twine &Why) const {
  Order.Cache.put(Order.Key, PreambleRecord{Why.str(), Found.Files});
  leave(0);
}

Strings Server::pause() {
  ::malloc_trim(0);
  uint64_t Bytes = privateMemory(), Limit = Order.Limits.Memory;
  if (Limit && Bytes > Limit)
    refuse("it needs more memory than OFFLOAD_CLANG_PREAMBLE_MEMORY allows");
  std::string Address = newPreambleAddress(Order.Cache);
  LocalSocket Listener = LocalSocket::listen(Address);
  if (!Listener)
    refuse("it cannot open a local socket");

  // The compiler tells files apart by their inodes.
  PreambleRecord Own{"", Found.Files, Address};
  Own.Files.NamesInodes = true;
  if (!Order.Cache.put(Order.Key, Own))
    leave(0);
  pid_t Background = ::fork();
  if (Background == 0)
    return serve(std::move(Listener), Bytes);
  Listener = {};
  trimPreambles(Order.Cache, Limit);
  leave(0);
}

/// Returns in a copy of the process.
Strings Server::serve(LocalSocket Listener, uint64_t Bytes) {
  SmallString<128> OwnRecord(Order.Cache.pathOf(Order.Key));
  std::ignore = sys::fs::make_absolute(OwnRecord);
  detach(Listener);
  using Clock = std::chrono::steady_clock;
  for (Clock::time_point LastUse = Clock::now();;) {
    bool IsCalled = Listener.await(1s);
    // Their CPU time is then counted as this process's children's.
    while (::waitpid(-1, nullptr, WNOHANG) > 0)
      continue;
    if (Clock::now() - LastUse > Order.Limits.Idle ||
        !sys::fs::exists(OwnRecord))
      leave(0);
    LocalSocket Link = IsCalled ? Listener.accept() : LocalSocket();
    std::optional<protocol::Opening> Request =
        Link && Link.await(1s) ? receiveMessage<protocol::Opening>(Link)
                               : std::nullopt;
    if (!Request)
      continue;
    if (std::holds_alternative<protocol::Quit>(*Request)) {
      Listener = {};
      leave(0);
    }
    auto *Source = std::get_if<protocol::Compile>(&*Request);
    if (!Source) {
      sendMessage(Link,
                  protocol::Usage{Bytes, LastUse.time_since_epoch().count()});
      continue;
    }
    LastUse = Clock::now();
    if (::fork() == 0) {
      ::prctl(PR_SET_NAME, "offload-clang");
      Listener = {};
      return connect(std::move(Link), std::move(*Source));
    }
  }
}

void startPreamble(const PreambleOrder &Order) {
  Server Own(Order);
  compilePaused(Order.Args, Order.OtherPasses, Order.Start, Own,
                [&] { return Own.pause(); });
}

} // namespace offload

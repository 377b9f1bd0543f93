#include "driver/reuse/preamble/Server.h"
#include "driver/reuse/preamble/Pool.h"
#include "driver/reuse/preamble/RemoteObserver.h"
#include "support/process/Fork.h"
#include "support/process/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <csignal>
#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {
namespace {

/// While it builds, it observes for itself, and in a compile for a job.
class Server : public RemoteObserver {
public:
  Server(PreambleOrder First, const Store &Cache)
      : Order(std::move(First)), Cache(Cache) {}
  Continuation pause(const Pause &Now);

private:
  const Digest &key() const {
    const StopKeys &Keys = Order.Stops[At].Keys;
    return IsForOneSource   ? Keys.Own
           : UsesOwnFolders ? Keys.WithFolders
                            : Keys.Common;
  }
  void recordRefusal(PreambleScope Scope, const Twine &Why) const {
    Cache.put(key(),
              PreambleRecord{"", Why.str(), Scope, Found.Files, Searched});
  }
  [[noreturn]] void endOrder() const;
  [[noreturn]] void giveUp(const Twine &Why) override {
    if (isConnected())
      RemoteObserver::giveUp(Why);
    UsesOwnFolders = true;
    recordRefusal(PreambleScope::OneCompile, Why);
    endOrder();
  }
  [[noreturn]] void reject(const Twine &Why) override {
    if (isConnected())
      RemoteObserver::reject(Why);
    endOrder();
  }
  [[noreturn]] void fail() override {
    if (isConnected())
      RemoteObserver::fail();
    giveUp("its headers have errors");
  }
  std::optional<Continuation> keep(const Pause &Now, bool IsForOneCompile);
  Continuation serve(LocalSocket Listener, bool IsForOneCompile);
  Continuation beginOrder(LocalSocket From, PreambleOrder More);

  PreambleOrder Order;
  const Store &Cache;
  /// The stop of the order that is being read.
  size_t At = 0;
  /// To the job that gave the order, unless this process is a copy of that.
  LocalSocket Orderer;
  bool IsForOneSource = false, UsesOwnFolders = false;
  Strings Searched;
  /// How much had been read at the last stop that got a preamble.
  uint64_t SizeKept = 0;
};

} // namespace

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

void Server::endOrder() const {
  if (Orderer)
    sendMessage(Orderer, protocol::Done());
  leave(0);
}

Continuation Server::pause(const Pause &Now) {
  // With this much text, reading it again costs far more than a fork.
  constexpr uint64_t WorthKeeping = 1 << 20;
  Searched = Now.Searched.Names;
  UsesOwnFolders = any_of(Now.Searched.Folders, [&](const std::string &Each) {
    return is_contained(Order.OwnFolders, Each);
  });
  if (Now.Scope == PreambleScope::OneSource && !IsForOneSource) {
    recordRefusal(Now.Scope, Now.Why);
    IsForOneSource = true;
  }
  bool IsTooLarge = Order.Memory && ownMemory() > Order.Memory;
  bool IsForOneCompile = Now.Scope == PreambleScope::OneCompile || IsTooLarge;
  if (IsForOneCompile)
    recordRefusal(
        PreambleScope::OneCompile,
        IsTooLarge
            ? "it needs more memory than OFFLOAD_CLANG_PREAMBLE_MEMORY allows"
            : Now.Why);
  if (IsForOneCompile || Order.Stops[At].IsWanted ||
      Now.Size - SizeKept >= WorthKeeping) {
    SizeKept = Now.Size;
    if (std::optional<Continuation> Asked = keep(Now, IsForOneCompile))
      return std::move(*Asked);
  }
  if (IsForOneCompile || At + 1 == Order.Stops.size())
    endOrder();
  return {{}, Order.Stops[++At].Step};
}

/// Leaves a copy of the process in the background. There is a result only in
/// the copies of that.
std::optional<Continuation> Server::keep(const Pause &Now,
                                         bool IsForOneCompile) {
  std::string Address =
      IsForOneCompile ? Order.SpareAddress : newPreambleAddress(Cache);
  LocalSocket Listener = LocalSocket::listen(Address);
  if (!Listener)
    giveUp("it cannot open a local socket");
  PreambleRecord Own{Address, "", Now.Scope, Found.Files, Searched};
  Own.Files.IsPaused = true;
  if (!IsForOneCompile && !Cache.put(key(), Own))
    endOrder();
  Own = {};
  ::malloc_trim(0);
  if (::fork() != 0)
    return std::nullopt;
  Orderer = {};
  Now.PrepareCopies();
  return serve(std::move(Listener), IsForOneCompile);
}

Continuation Server::beginOrder(LocalSocket From, PreambleOrder More) {
  Orderer = std::move(From);
  Orderer.exitOnHangup();
  Order = std::move(More);
  At = 0;
  if (!printIntoMemory() || ::chdir(Order.Folder.c_str()) != 0)
    endOrder();
  return {Order.Args, Order.Stops.front().Step};
}

/// Returns in a copy of the process.
Continuation Server::serve(LocalSocket Listener, bool IsForOneCompile) {
  SmallString<128> OwnRecord(Cache.pathOf(key()));
  std::ignore = sys::fs::make_absolute(OwnRecord);
  detach(Listener);
  using Clock = std::chrono::steady_clock;
  std::chrono::seconds Idle(IsForOneCompile ? AnswerTime.count()
                                            : Order.IdleSeconds);
  uint64_t Bytes = 0;
  for (Clock::time_point LastUse = Clock::now(), Measured;;) {
    bool IsCalled = Listener.await(1s);
    // Their CPU time is then counted as this process's children's.
    while (::waitpid(-1, nullptr, WNOHANG) > 0)
      continue;
    if (Clock::now() - LastUse > Idle ||
        (!IsForOneCompile && !sys::fs::exists(OwnRecord)))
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
    auto *More = std::get_if<PreambleOrder>(&*Request);
    if (!Source && !More) {
      // Measuring takes milliseconds.
      if (std::holds_alternative<protocol::AskUsage>(*Request) &&
          Clock::now() - Measured > 5s) {
        Bytes = ownMemory();
        Measured = Clock::now();
      }
      sendMessage(Link,
                  protocol::Usage{Bytes, LastUse.time_since_epoch().count()});
      continue;
    }
    LastUse = Clock::now();
    if (IsForOneCompile || ::fork() == 0) {
      ::prctl(PR_SET_NAME, "offload-clang");
      Listener = {};
      if (More)
        return beginOrder(std::move(Link), std::move(*More));
      return {connect(std::move(Link), std::move(*Source))};
    }
  }
}

bool startPreambles(const PreambleOrder &Order, ArrayRef<OtherPass> OtherPasses,
                    const Store &Cache) {
  Ending Outcome = runInFork([&]() -> int {
    Server Own(Order, Cache);
    compilePaused(Order.Args, OtherPasses, Order.Stops.front().Step.Folder, Own,
                  [&](const Pause &Now) { return Own.pause(Now); });
  });
  discardMessages();
  return Outcome.succeeded() ||
         is_contained({SIGKILL, SIGTERM, SIGINT}, Outcome.Signal);
}

bool extendPreamble(StringRef Address, const PreambleOrder &Order) {
  LocalSocket Link = LocalSocket::connect(Address);
  if (!Link || !sendMessage<protocol::Opening>(Link, Order))
    return true;
  bool IsDone = receiveMessage<protocol::Done>(Link).has_value();
  // The link closes once that process has given up its memory.
  Link.receive();
  return IsDone || !answers(Address);
}

} // namespace offload

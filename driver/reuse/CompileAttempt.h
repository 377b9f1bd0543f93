// One try at a compile, in a fork of the job's process. If it gives up, it
// leaves no trace, and the job can try another way.

#ifndef OFFLOAD_DRIVER_REUSE_COMPILEATTEMPT_H
#define OFFLOAD_DRIVER_REUSE_COMPILEATTEMPT_H

#include "driver/reuse/CompileCache.h"
#include "driver/reuse/ImageStub.h"
#include "driver/reuse/ParseExchange.h"

namespace offload {

/// What all tries at one compile have in common.
struct CompileContext {
  const Run &Job;
  const CompileDetails &Details;
  /// Those after -cc1.
  Strings Args;
  /// Null unless results are kept.
  const CompileCache *Cache;
  /// Why it is not in the cache.
  CompileCache::Miss Missed;
  ParseExchange &Exchange;
  /// Whether its backend could run without the source.
  bool BackendStandsAlone;
  /// Empty unless the arguments name one in place of the device image.
  std::optional<ImageStub> Stub;
};

/// For --offload-explain.
struct PreambleNote {
  enum : uint8_t { Built, Reused, Unkept } Kind;
  std::string Text;
};

class CompileAttempt : public CompileObserver {
public:
  explicit CompileAttempt(const CompileContext &Context);

  /// Runs \p Compile, which ends its process through this observer. It declines
  /// with no reason if another architecture's parse has arrived.
  Attempt<Ending> run(llvm::function_ref<void()> Compile);

  /// What other jobs make. That is in the keys by its content.
  Strings Made;
  std::function<void(StringRef)> Await;
  /// The architecture whose parse it takes, or empty.
  std::string ParsedBy;
  /// Empty unless it goes on from a preamble.
  std::optional<PreambleNote> Preamble;
  /// Why there can be no preamble, or no longer one, or empty.
  std::string ObstacleToPreamble;
  /// Whether it gave up because that does not suit the source.
  bool WasRejected = false;

private:
  void poll() override;
  [[noreturn]] void giveUp(const Twine &Why) override;
  [[noreturn]] void reject(const Twine &Why) override;
  [[noreturn]] void fail() override;
  bool wantsParse(size_t Follower) override {
    return Context.Exchange.isWantedBy(Follower);
  }
  void share(size_t Follower, Attempt<SharedModule> &Code) override {
    Context.Exchange.give(Follower, Code, Found, timeNow() - Start);
  }
  void beginBackend() override;
  bool namesFolder(bool HasDebugInfo,
                   llvm::function_ref<std::string()> Print) override;
  std::optional<BackendWarnings>
  restoreBackend(llvm::function_ref<std::string()> Module,
                 bool IsHeavy) override;
  [[noreturn]] void
  finish(StringRef Code,
         const std::optional<BackendWarnings> &Warnings) override;
  [[noreturn]] void leaveWith(int Status, const Twine &Why) const;
  std::optional<ActionResult> runInParts(const Action &Whole) const;
  void awaitFile(StringRef Path);
  void awaitImage() const;
  bool writeOutputs(StringRef Code) const;
  void explain() const;
  void reportLosses() const;

  const CompileContext &Context;
  const Run &Job;
  /// Where the fork says why it gave up.
  Descriptor Reason;
  int64_t Start = timeNow(), NextPoll = 0;
  /// When a backend began that seemed too short to split.
  std::optional<int64_t> UnsplitSince;
  /// What it had printed when it opened the stub, if it has.
  std::optional<std::pair<std::string, std::string>> PrintedAtStub;
  /// Empty unless the backend is an action.
  Digest BackendKey;
  /// Empty if the backend runs in this process.
  std::optional<ActionResult> Backend;
};

} // namespace offload

#endif

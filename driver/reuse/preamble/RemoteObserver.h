// Both ends of a compile that runs in a copy of a preamble's process. The job
// keeps the cache, the outputs and the executor to itself, and observes it as
// it would one of its own.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_REMOTEOBSERVER_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_REMOTEOBSERVER_H

#include "driver/frontend/Shortcuts.h"
#include "driver/reuse/preamble/Protocol.h"

namespace offload {

/// The job's end. \p Made are the files that other jobs make for it.
[[noreturn]] void compileWithPreamble(StringRef Address,
                                      ArrayRef<std::string> Args,
                                      ArrayRef<std::string> Made,
                                      AwaitFile Await,
                                      CompileObserver &Observer);

/// The compiler's end, which passes each call on.
class RemoteObserver : public CompileObserver {
public:
  RemoteObserver();

  [[noreturn]] void giveUp(const Twine &Why) override;
  [[noreturn]] void reject(const Twine &Why) override;
  [[noreturn]] void fail() override;
  bool wantsParse(size_t Follower) override;
  void share(size_t Follower, Attempt<SharedModule> &Code) override;
  void beginBackend() override;
  bool namesFolder(bool HasDebugInfo,
                   llvm::function_ref<std::string()> Print) override;
  std::optional<BackendWarnings>
  restoreBackend(llvm::function_ref<std::string()> Module,
                 bool IsHeavy) override;
  [[noreturn]] void
  finish(StringRef Code,
         const std::optional<BackendWarnings> &Warnings) override;

protected:
  /// Takes on the folder and the environment of the job that sent \p Request,
  /// and returns its arguments.
  Strings connect(LocalSocket From, protocol::Compile Request);
  bool isConnected() const { return bool(Link); }

private:
  void tell(protocol::Call What) const;
  /// \p Module is sent only if the job asks for it.
  protocol::Answer ask(protocol::Call What,
                       llvm::function_ref<std::string()> Module = {}) const;

  LocalSocket Link;
  Strings Made;
  std::function<void(StringRef)> Await;
};

} // namespace offload

#endif

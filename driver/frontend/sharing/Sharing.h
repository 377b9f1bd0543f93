// Proves that other architectures see the program that this compile has parsed,
// and hands them its unoptimized code.

#ifndef OFFLOAD_DRIVER_FRONTEND_SHARING_SHARING_H
#define OFFLOAD_DRIVER_FRONTEND_SHARING_SHARING_H

#include "driver/frontend/Shortcuts.h"
#include "driver/frontend/sharing/TargetComparison.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace offload {

class DependencyList;
class OtherPreprocessor;
class TokenTrace;

/// Called once another pass's compiler has a preprocessor. The list may be
/// null.
using BeginOtherPass = std::function<void(DependencyList *)>;
/// Changes that compiler before it starts.
using OtherPassSetup = std::function<BeginOtherPass(clang::CompilerInstance &)>;

class Sharing {
public:
  Sharing(ArrayRef<std::string> Args, ArrayRef<OtherPass> OtherPasses,
          CompileObserver &Observer, OtherPassSetup Prepare);
  ~Sharing();

  /// Call this before the parse. \p Dependencies may be null.
  void watch(clang::CompilerInstance &Own, const DependencyList *Dependencies);
  /// Runs each other pass's preprocessor as far as this compile has come, and
  /// drops those that have seen anything else.
  void compare();

  // These follow the parse, in this order. Each says whether any pass is left.
  /// Asks the observer which passes still have use for it.
  bool isWanted();
  bool prove();
  /// Tells the others that the copy which was to prove that has died.
  void abandon();
  /// Gives each the module as its own front end would have made it.
  void handOver(clang::CodeGenerator &Generator, unsigned Warnings);

private:
  struct Candidate {
    size_t Number;
    OtherPass Who;
    /// Why it needs a parse of its own, or empty.
    std::string Obstacle;
    /// Null until it is first needed.
    OtherPreprocessor *Reader = nullptr;
    TrialCode Trial;
  };
  std::string obstacleTo(Candidate &Other);
  bool dropHindered();

  Strings Args;
  CompileObserver &Observer;
  OtherPassSetup Prepare;
  std::vector<Candidate> Candidates;
  clang::CompilerInstance *Own = nullptr;
  const DependencyList *Dependencies = nullptr;
  std::unique_ptr<TokenTrace> Trace;
  std::optional<TrialCode> OwnTrial;
};

} // namespace offload

#endif

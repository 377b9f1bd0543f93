// The command line of a step: --name=value and --name, then perhaps -- and
// another command.

#ifndef OFFLOAD_DRIVER_STEPS_STEPARGS_H
#define OFFLOAD_DRIVER_STEPS_STEPARGS_H

#include "bundler/DeviceTarget.h"
#include "driver/action/RemoteRunner.h"
#include "support/files/FileBytes.h"
#include "wrapper/compile/CodeOptions.h"
#include "llvm/ADT/StringSet.h"
#include <functional>

namespace offload {

struct LinkContext;
struct LinkManifest;
class Store;

/// What a step has when the executor runs it, and lacks when a person does.
struct StepServices {
  const Store *Cache = nullptr;
  /// Adds a line for --offload-explain.
  std::function<void(const Twine &)> Note = [](const Twine &) {};
  /// For the trace. It may be null.
  std::function<void()> BeginBackend;
  RemoteExecutor Remote;
  /// Whether to make afresh what the cache holds, and fail if the two differ.
  bool Checks = false;
};

class StepArgs {
public:
  /// \p Known lists the names, with spaces between them. Those that start with
  /// "!" are required.
  static Expected<StepArgs> parse(ArrayRef<std::string> Args, StringRef Known);

  bool has(StringRef Name) const { return !all(Name).empty(); }
  std::string last(StringRef Name) const;
  Strings all(StringRef Name) const;
  /// Empty if the option is absent.
  Expected<std::optional<int>> number(StringRef Name) const;
  const Strings &command() const { return Command; }

  /// Reads the file of each --image=KIND,TRIPLE,ARCH,FILE.
  Expected<std::vector<DeviceImage>> images(FileBytes &Files) const;

  /// Writes the file of --output.
  Error write(Expected<std::string> Bytes) const;

  StepServices Services;

private:
  std::vector<std::pair<std::string, std::string>> Options;
  Strings Command;
};

/// \p Command starts with the program and --offload-step. (Steps.cpp)
Error runStep(ArrayRef<std::string> Command, const StepServices &Services);

// The steps, by the file that holds them.

// ContainerSteps.cpp
Error packageStep(const StepArgs &Args);
Error bundleStep(const StepArgs &Args);
Error unbundleStep(const StepArgs &Args);
Error concatenateStep(const StepArgs &Args);

// DependencyFile.cpp
Error mergeDependenciesStep(const StepArgs &Args);

// SelectStep.cpp
Error selectStep(const StepArgs &Args);
Error stubNamesStep(const StepArgs &Args);
/// Reads the host link after --. Each --source=NUMBER,NAME names an input.
Expected<LinkContext> readLink(const StepArgs &Args);

// VerifySteps.cpp
Error verifyStep(const StepArgs &Args);
Error verifyTableStep(const StepArgs &Args);
Error explainStep(const StepArgs &Args);
void printWarnings(Strings Problems);
/// Prints \p Problems as warnings under --warn, and otherwise returns them.
Error reportProblems(const StepArgs &Args, Strings Problems);

// SplitStep.cpp, PartsStep.cpp
Error splitStep(const StepArgs &Args);
Error partsStep(const StepArgs &Args);

// LinkSteps.cpp
/// Reads --manifest. Empty if there is none.
Expected<LinkManifest> readManifest(const StepArgs &Args);
/// Reads --target, --level and their like.
Expected<CodeOptions> readCodeOptions(const StepArgs &Args);
/// The files that --inputs lists, and then each --library.
Expected<Strings> readInputPaths(const StepArgs &Args);
/// The names that the host registers, by --manifest.
Expected<llvm::StringSet<>> readRegistered(const StepArgs &Args);
Error optimizeStep(const StepArgs &Args);
Error wrapStep(const StepArgs &Args);
Error embedStep(const StepArgs &Args);
Error severStep(const StepArgs &Args);
Error ifSelectedStep(const StepArgs &Args);

} // namespace offload

#endif

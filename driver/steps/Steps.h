// The steps, by the file that holds them, and what they have in common.

#ifndef OFFLOAD_DRIVER_STEPS_STEPS_H
#define OFFLOAD_DRIVER_STEPS_STEPS_H

#include "driver/action/JobServices.h"
#include "driver/graph/StepArguments.h"
#include "wrapper/compile/CodeOptions.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/ADT/StringSet.h"

namespace offload {

struct LinkManifest;

// ContainerSteps.cpp
Error runStep(const PackageStep &Step);
Error runStep(const GroupStep &Step, const JobServices &Services);
Error runStep(const BundleStep &Step);
Error runStep(const UnbundleStep &Step);
Error runStep(const ConcatenateStep &Step);
Expected<std::vector<DeviceImage>> readImages(const ImageFiles &Files,
                                              FileBytes &Memory);
Error writeOutput(StringRef Path, Expected<std::string> Bytes);

// DependencyFile.cpp
Error runStep(const MergeDependenciesStep &Step);

// SelectStep.cpp
Error runStep(const SelectStep &Step);
Error runStep(const StubNamesStep &Step);
Expected<LinkContext> readLink(ArrayRef<std::string> HostLink,
                               const InputSources &Sources = {});

// VerifySteps.cpp
Error runStep(const VerifyStep &Step);
Error runStep(const VerifyTableStep &Step);
Error runStep(const ExplainStep &Step);
void printWarnings(Strings Problems);
/// Prints \p Problems as warnings if it \p OnlyWarns, and otherwise returns
/// them.
Error reportProblems(Strings Problems, bool OnlyWarns);

// SplitLinkStep.cpp
Error runStep(const SplitLinkStep &Step, const JobServices &Services);

// LinkSteps.cpp
Error runStep(const OptimizeStep &Step);
Error runStep(const WrapStep &Step);
Error runStep(const EmbedStep &Step);
Error runStep(const SeverStep &Step);
/// It is empty if \p Path is.
Expected<LinkManifest> readManifest(StringRef Path);

/// What the files and options of a LinkedCode come to.
struct LinkedProgram {
  CodeOptions Options;
  /// Without the libraries.
  Strings Inputs;
  std::vector<DeviceFile> Files;
  /// The names that the host registers.
  llvm::StringSet<> Registered;

  static Expected<LinkedProgram> read(const LinkedCode &Code,
                                      FileBytes &Memory);
};

} // namespace offload

#endif

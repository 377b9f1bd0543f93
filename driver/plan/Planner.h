// Turns a request, and the commands that Clang would run for it, into our
// graph. It reads the link's inputs, and runs nothing.

#ifndef OFFLOAD_DRIVER_PLAN_PLANNER_H
#define OFFLOAD_DRIVER_PLAN_PLANNER_H

#include "driver/graph/Graph.h"
#include "driver/graph/StepArguments.h"
#include "driver/options/BuildRequest.h"
#include "driver/plan/Workspace.h"
#include "driver/toolchain/sdks/Sdks.h"
#include <set>

namespace offload {

struct Plan {
  Graph Jobs;
  /// Whether Clang's own plan is just as good: nothing is offloaded, and there
  /// is at most one source.
  bool IsPlain = false;
  /// A step to run once the jobs have succeeded, or empty. It makes no file.
  Strings FinalCheck;
};

/// \p Clang has read the request's line. It is null if that has no inputs.
Expected<Plan> makePlan(const BuildRequest &Asked, Sdks &Installed,
                        const ClangDriver *Clang);

/// The plan for a host link that someone else has put together.
Expected<Plan> makeLinkPlan(const CommandLine &Line, Sdks &Installed,
                            Strings HostLink, StringRef HostTriple);

// What follows is shared among the files of the planner.

using Commands = std::vector<ClangCommand>;

/// The relocatable device code that a file will carry once it is made.
struct PlannedCode {
  /// They have no bytes.
  std::vector<DeviceImage> Images;
  bool HasBitcode = false;
  bool MayHaveEntries = true;
  bool IsInNvccFormat = false;

  /// \p Code is such as sm_80 or compute_80.
  void addInNvccFormat(StringRef Code);
};

struct Planner {
  const CommandLine &Line;
  Sdks &Installed;
  Workspace Files;
  Graph Jobs;
  /// By unit.
  llvm::StringMap<PlannedCode> Code;
  /// The runtimes that the sources need.
  std::set<OffloadKind> Runtimes;
  /// Whether the plan is more than a copy of Clang's.
  bool Offloads = false;
  Strings FinalCheck;

  /// The commands that Clang would run for another command line.
  Expected<Commands> ask(ArrayRef<std::string> Args);
  /// Works out what the later layers must know of \p Work, and adds it to the
  /// graph. See ToolDetails for \p GroupList. (JobDetails.cpp)
  void add(Job Work, StringRef GroupList = "");
  /// The unit of the job that makes \p Path, or null.
  const std::string *unitOf(StringRef Path) const;
};

/// The job that runs Clang's command as it is, with its files picked out among
/// its arguments. (JobDetails.cpp)
Job toJob(const ClangCommand &Clangs);

/// Plans the request's own inputs, and returns the objects and libraries that
/// they are or become. (RequestedInputs.cpp)
Expected<Strings> planRequestedInputs(Planner &P, const BuildRequest &Asked);

/// Adds the job of an assembler, a device linker or fatbinary. (Source.cpp)
Error addVendorTool(Planner &P, const ClangCommand &Tool,
                    StringRef GroupList = "");

/// The step that divides the kernels of \p Passes into groups, if they may be.
/// It moves the device passes before the tools. (Groups.cpp)
std::optional<GroupStep> planGroups(const Planner &P, Commands &Passes);

/// Tells a later link what \p FatBinary will hold. (Source.cpp)
void noteRelocatableImages(Planner &P, const ClangCommand &FatBinary);

/// Plans the jobs of one source file. (Source.cpp)
Error planSource(Planner &P, StringRef Source, Commands Passes);

/// Gives the passes a -cuid that does not depend on the architectures.
/// (CompilationID.cpp)
void assignCompilationID(const CommandLine &Line, StringRef Source,
                         Commands &Passes);

/// Whether the host pass will change its ID, and leave it to the bundle step to
/// change the device's. (CompilationID.cpp)
bool bundleTakesHostID(ArrayRef<ClangCommand> Passes);

/// Has the \p Passes that have a -cuid use \p ID. (CompilationID.cpp)
void setCompilationID(Commands &Passes, StringRef ID);

/// Makes the passes over one source write apart what Clang has them write to
/// one place, and returns the jobs that join it. (PassOutputs.cpp)
std::vector<Job> separatePassOutputs(Planner &P, StringRef Source,
                                     Commands &Passes);

/// Assembles and embeds what --offload-gencode asks for. (Gencode.cpp)
void planGencode(Planner &P, Commands &Passes);

/// Has fatbinary or a packager take \p Path as \p Code. (Gencode.cpp)
void addImage(ClangCommand &Container, StringRef Code, const std::string &Path);

/// Has all \p Passes write and read \p New in place of \p Old. (Gencode.cpp)
void renameFile(llvm::MutableArrayRef<ClangCommand> Passes,
                const std::string &Old, const std::string &New);

/// Moves the files that nvcc's --keep asks for. (KeptFiles.cpp)
void keepIntermediates(Planner &P, StringRef Source, Commands &Passes);

/// Plans \p Source as device code if it is AMDGPU assembly that Clang took for
/// the host's, and says whether it did. (targets/AmdgpuInputs.cpp)
Expected<bool> planAmdgpuAssembly(Planner &P, StringRef Source,
                                  const Commands &Passes);

/// Replaces each AMDGPU object on the host link line with a host object that
/// carries it. (targets/AmdgpuInputs.cpp)
void planAmdgpuObjects(Planner &P, ClangCommand &Link);

/// Plans the link, or the archive of --emit-static-lib. (link/Link.cpp)
Error planLink(Planner &P, ClangCommand Link);
Error planLink(Planner &P, const RequestedLink &Link,
               ArrayRef<std::string> Objects);

} // namespace offload

#endif

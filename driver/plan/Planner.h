// Turns the commands that Clang would run into our graph. It reads the link's
// inputs, and runs nothing.

#ifndef OFFLOAD_DRIVER_PLAN_PLANNER_H
#define OFFLOAD_DRIVER_PLAN_PLANNER_H

#include "driver/graph/Graph.h"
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

Expected<Plan> makePlan(const CommandLine &Line, Sdks &Installed,
                        const ClangDriver &Clang);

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
  /// graph. (JobDetails.cpp)
  void add(Job Work);
  /// The unit of the job that makes \p Path, or null.
  const std::string *unitOf(StringRef Path) const;
};

/// The job that runs Clang's command as it is, with its files picked out among
/// its arguments. (JobDetails.cpp)
Job toJob(const ClangCommand &Clangs);

/// A job that runs one of our steps, and writes \p Output unless that is empty.
Job stepJob(JobKind Kind, StringRef Step, StringRef Unit, StringRef Output);

/// Adds --image to a step's job, under \p Conditions.
void addImage(Job &Step, const DeviceTarget &Target, StringRef Path,
              ArrayRef<std::string> Conditions = {});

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

/// Plans \p Source as device code if it is AMDGPU assembly that Clang took for
/// the host's, and says whether it did. (AmdgpuInputs.cpp)
Expected<bool> planAmdgpuAssembly(Planner &P, StringRef Source,
                                  const Commands &Passes);

/// Replaces each AMDGPU object on the host link line with a host object that
/// carries it. (AmdgpuInputs.cpp)
void planAmdgpuObjects(Planner &P, ClangCommand &Link);

/// Plans the link, or the archive of --emit-static-lib. (link/Link.cpp)
Error planLink(Planner &P, ClangCommand Link);

} // namespace offload

#endif

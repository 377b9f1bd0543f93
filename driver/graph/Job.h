// A job as a plain value. The planner says what each argument is, so that no
// later layer has to read a command line.

#ifndef OFFLOAD_DRIVER_GRAPH_JOB_H
#define OFFLOAD_DRIVER_GRAPH_JOB_H

#include "bundler/DeviceTarget.h"
#include "support/Digest.h"

namespace offload {

enum class JobKind : uint8_t {
  Compile,
  /// By another compiler, such as the host compiler.
  ForeignCompile,
  /// Divides a source's kernels into groups.
  Group,
  Assemble,
  Package,
  Bundle,
  Unbundle,
  Join,
  Select,
  /// A batch of the parts of a split compile or link.
  Parts,
  Optimize,
  DeviceLink,
  Verify,
  Wrap,
  HostLink,
  Sever,
  Archive,
  /// The user's program. It starts once all else is published and reported, and
  /// has our own streams.
  Run,
  Other
};

/// The name in printed plans.
StringRef kindName(JobKind Kind);

/// Starts the first argument of a job that runs one of our steps.
inline constexpr llvm::StringLiteral StepFlag = "--offload-step=";
/// Follows -cc1 in a device pass whose next tool takes joined parts as well as
/// the code of one module.
inline constexpr llvm::StringLiteral SplitFlag = "--offload-split";
/// For the if-selected step. See Argument::Conditions.
inline constexpr llvm::StringLiteral ConditionFlag = "--if=";

enum class FileType : uint8_t {
  /// Whatever a compiler or a linker makes, and any file of no other type.
  Code,
  Source,
  Dependencies,
  /// A response file that names files of code.
  List,
  /// What the select step tells the later steps.
  Manifest
};

struct Argument {
  enum Role : uint8_t { Literal, Input, Output };

  Argument() = default;
  Argument(std::string Text) : Text(std::move(Text)) {}
  Argument(StringRef Text) : Text(Text) {}
  Argument(const char *Text) : Text(Text) {}
  static Argument input(const Twine &Prefix, StringRef Path,
                        FileType Type = FileType::Code);
  static Argument output(const Twine &Prefix, StringRef Path,
                         FileType Type = FileType::Code);

  /// As the program gets it.
  std::string str() const;

  Role Is = Literal;
  FileType Type = FileType::Code;
  /// A file's path is its text, and the option before that is the prefix.
  std::string Prefix, Text;
  /// NVIDIA's tools split some options at commas, unless those are in quotes.
  bool QuotesCommas = false;
  /// If there are any, the argument is left out unless one of these files
  /// exists when the job runs.
  Strings Conditions;

  friend auto fieldsOf(Argument &A) {
    return std::tie(A.Is, A.Type, A.Prefix, A.Text, A.QuotesCommas,
                    A.Conditions);
  }
};

/// Of a pass of our own front end over a source that offloads.
struct CompileDetails {
  /// The arguments that the result can depend on, as they would be in any
  /// checkout.
  Strings KeyArguments;
  /// Of those that the backend, one part of it, or a preamble can depend on.
  Digest BackendOptions, PartOptions, PreambleOptions;
  /// The include folders that seem to be this source's own, and the
  /// PreambleOptions without them.
  Strings OwnFolders;
  Digest CommonOptions;
  /// The CommonOptions of the source's first pass.
  Digest SourceOptions;
  /// The folders of -ffile-prefix-map that are left out of all of those.
  Strings Roots;
  /// The definition of __CUDA_ARCH_LIST__, which counts only if it is used.
  std::string ArchList;
  std::string Processor;
  /// Whether the output is meant to record the current folder.
  bool RecordsCurrentFolder = false;
  /// Whether it records the source's folder, whatever that includes.
  bool RecordsSourceFolder = false;
  /// Whether it is only a backend, for the bitcode of an earlier pass.
  bool ReadsIR = false;
  /// Whether it has the SplitFlag.
  bool MaySplit = false;
  /// The header that --offload-include-first has picked, or empty. It is the
  /// value of the last -include.
  std::string FirstHeader;

  friend auto fieldsOf(CompileDetails &D) {
    return std::tie(D.KeyArguments, D.BackendOptions, D.PartOptions,
                    D.PreambleOptions, D.OwnFolders, D.CommonOptions,
                    D.SourceOptions, D.Roots, D.ArchList, D.Processor,
                    D.RecordsCurrentFolder, D.RecordsSourceFolder, D.ReadsIR,
                    D.MaySplit, D.FirstHeader);
  }
};

/// Of an assembler, an optimizer, a device linker or a vendor's bundler.
struct ToolDetails {
  /// Why it may touch other files than its arguments name, or empty.
  std::string WhyUncacheable;
  bool MayRunRemotely = false;
  /// Whether it is a ptxas that gives the same code with several threads.
  bool MayUseThreads = false;
  /// The stub that says which groups of kernels it is to run for, or empty.
  std::string GroupList;
  /// In the run for one group: the folder of its files, which no key names.
  std::string GroupFolder;

  friend auto fieldsOf(ToolDetails &D) {
    return std::tie(D.WhyUncacheable, D.MayRunRemotely, D.MayUseThreads,
                    D.GroupList, D.GroupFolder);
  }
};

using JobID = size_t;

/// What to tell the user if a job fails, and its messages hold the symptom.
struct Hint {
  std::string Symptom, Advice;

  friend auto fieldsOf(Hint &H) { return std::tie(H.Symptom, H.Advice); }
};

/// As much of a job as it takes to schedule it.
struct JobOutline {
  JobKind Kind = JobKind::Other;
  /// The source file or link that it works towards. A unit's messages are
  /// printed together.
  std::string Unit;
  /// The architecture or "host", if the unit has such passes.
  std::string Arch;
  /// Of a host job, at most the triple is set.
  DeviceTarget Target;
  /// Compiles of one unit and family may turn out to see the same program.
  /// Empty if it has none.
  std::string Family;
  /// "-" is standard input.
  Strings Inputs;
  /// Inputs that it opens only near its end, so that it can start without them.
  Strings LateInputs;
  /// A file that an earlier job writes, and that can stand for those, or empty.
  std::string Stub;
  /// These are removed unless it succeeds.
  Strings Outputs;
  /// Reports and logs, which other jobs may write as well.
  Strings SideOutputs;
  std::vector<Hint> Hints;

  // The graph sets these.
  /// The first job of its family, unless that is itself.
  std::optional<JobID> ParsingJob;
  /// The later jobs of its family.
  std::vector<JobID> Followers;
  /// Of a subjob: the running job that has added it, and that takes its result.
  std::optional<JobID> Parent;

  friend auto fieldsOf(JobOutline &J) {
    return std::tie(J.Kind, J.Unit, J.Arch, J.Target, J.Family, J.Inputs,
                    J.LateInputs, J.Stub, J.Outputs, J.SideOutputs, J.Hints,
                    J.ParsingJob, J.Followers, J.Parent);
  }
};

/// The rest of a job.
struct JobCommand {
  /// The program comes first.
  std::vector<Argument> Args;
  std::variant<std::monostate, CompileDetails, ToolDetails> Details;
  /// A command that reads its messages if it fails, and says more about them.
  Strings Explainer;
  bool TakesResponseFile = false;
  /// Whether the path of an output may end up in a file.
  bool RecordsOutputPath = false;
  /// Whether it runs even if every argument with conditions is left out.
  bool AlwaysRuns = false;

  /// The command line. With conditions, it goes through the if-selected step.
  Strings command() const;
  bool hasConditions() const;
  /// Sets the conditions of the arguments that name \p Path.
  void keepOnlyIf(StringRef Path, ArrayRef<std::string> Conditions);
  /// The arguments whose conditions hold now. Empty if nothing is left to do.
  std::vector<Argument> selectedArguments() const;
  /// The path of the first such file among the arguments, or empty.
  StringRef pathOf(Argument::Role Role, FileType Type) const;
  /// Has it write \p To in place of \p From. Says whether it named that file.
  bool redirect(StringRef From, StringRef To);

  friend auto fieldsOf(JobCommand &C) {
    return std::tie(C.Args, C.Details, C.Explainer, C.TakesResponseFile,
                    C.RecordsOutputPath, C.AlwaysRuns);
  }
};

struct Job : JobOutline, JobCommand {
  /// Such a job is a step, which runs the linker in a subjob.
  bool isSplitLink() const;
  /// The program that does its work.
  StringRef program() const;

  friend auto fieldsOf(Job &J) {
    return std::tie(static_cast<JobOutline &>(J), static_cast<JobCommand &>(J));
  }
};

} // namespace offload

#endif

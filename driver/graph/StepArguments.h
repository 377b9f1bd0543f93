// The arguments of each step: a job that this program runs itself, as
// --offload-step=NAME. The planner fills one in, and the step gets it back.

#ifndef OFFLOAD_DRIVER_GRAPH_STEPARGUMENTS_H
#define OFFLOAD_DRIVER_GRAPH_STEPARGUMENTS_H

#include "driver/graph/StepOptions.h"

namespace offload {

using ImageFiles = std::vector<Keyed<DeviceTarget>>;
/// Files by their IDs in a bundle.
using BundleFiles = std::vector<Keyed<std::string>>;
/// The sources of those inputs of a link that this command compiles, by the
/// inputs' numbers.
using InputSources = std::vector<Keyed<size_t>>;

/// Puts relocatable device code into the package that a host object embeds.
struct PackageStep {
  static constexpr llvm::StringLiteral Name = "package";
  std::string Output;
  ImageFiles Images;
  /// The architectures whose link is to embed PTX too.
  Strings WantsPtx;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"image", &Images, Argument::Input},
            {"wants-ptx", &WantsPtx}};
  }
};

/// Divides the kernels in a source's assembly into groups, and writes the stub
/// that lists them.
struct GroupStep {
  static constexpr llvm::StringLiteral Name = "group";
  /// If there are several groups, each input gets an archive of its pieces,
  /// whose name ends in this.
  static constexpr llvm::StringLiteral Suffix = ".groups";
  std::string Output;
  ImageFiles Inputs;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"input", &Inputs, Argument::Input}};
  }
};

/// Writes Clang's bundle.
struct BundleStep {
  static constexpr llvm::StringLiteral Name = "bundle";
  std::string Output;
  /// For a bundle of text: what starts a comment in its language.
  std::string Comment;
  bool Compresses = false;
  /// The release of HIP, if that cannot load a compressed bundle.
  std::string UnloadableOn;
  /// Of the compression, as the user has written them.
  std::string Version, Level;
  /// Whether the device code is to get the compilation ID of the host's.
  bool TakesHostID = false;
  std::optional<int> Alignment;
  BundleFiles Entries;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"comment", &Comment},
            {"compress", &Compresses},
            {"unloadable-on", &UnloadableOn},
            {"version", &Version},
            {"level", &Level},
            {"take-host-id", &TakesHostID},
            {"align", &Alignment},
            {"entry", &Entries, Argument::Input}};
  }
};

/// Takes files out of a bundle.
struct UnbundleStep {
  static constexpr llvm::StringLiteral Name = "unbundle";
  std::string Input, Comment;
  BundleFiles Entries;

  StepOptions options() {
    return {{"input", &Input, Argument::Input},
            {"comment", &Comment},
            {"entry", &Entries, Argument::Output}};
  }
};

/// Writes files one after the other.
struct ConcatenateStep {
  static constexpr llvm::StringLiteral Name = "concatenate";
  std::string Output;
  Strings Inputs;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"input", &Inputs, Argument::Input}};
  }
};

/// Makes one dependency file of those of all passes over a source.
struct MergeDependenciesStep {
  static constexpr llvm::StringLiteral Name = "merge-dependencies";
  std::string Output;
  /// As with -MP.
  bool IsPhony = false;
  Strings Inputs;
  /// A prerequisite to leave out, or empty.
  std::string Omitted;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"phony", &IsPhony},
            {"omit", &Omitted},
            {"input", &Inputs, Argument::Input, FileType::Dependencies}};
  }
};

/// Writes a host object that carries relocatable device code.
struct EmbedStep {
  static constexpr llvm::StringLiteral Name = "embed";
  std::string Output, HostTriple;
  ImageFiles Images;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"host", &HostTriple},
            {"image", &Images, Argument::Input}};
  }
};

/// Decides what is in a link, and writes the inputs of its device links and of
/// its host link.
struct SelectStep {
  static constexpr llvm::StringLiteral Name = "select";
  std::string Manifest;
  bool OnlyWarns = false;
  /// The start of the names of its other files.
  std::string Scratch;
  /// Those that the user asks for.
  Strings Archs;
  bool DropsUnused = false, NeedsWritableTable = false;
  InputSources Sources;
  /// The numbers of the inputs for which the host linker gets an edited copy.
  std::vector<size_t> PatchedInputs;
  /// A response file with more for the host linker.
  std::string HostList;
  /// For the PTX in nvcc's objects.
  std::string Assembler;
  /// CUDA's device runtime, and a response file for its host half.
  std::string DeviceRuntime, RuntimeList;
  /// The device links that may be needed, with the stems of their files.
  std::vector<Keyed<DeviceTarget>> Targets;
  /// The benchmark times the step without its output.
  bool IsDryRun = false;
  Strings HostLink;

  StepOptions options() {
    return {{"manifest", &Manifest, Argument::Output, FileType::Manifest},
            {"warn", &OnlyWarns},
            {"scratch", &Scratch},
            {"arch", &Archs},
            {"drop-unused", &DropsUnused},
            {"writable-table", &NeedsWritableTable},
            {"source", &Sources},
            {"patched-input", &PatchedInputs},
            {"host-list", &HostList, Argument::Output},
            {"assembler", &Assembler},
            {"runtime-list", &RuntimeList, Argument::Output},
            {"device-runtime", &DeviceRuntime},
            {"target", &Targets},
            {"dry-run", &IsDryRun},
            {"", &HostLink}};
  }
};

/// Writes the linker options that give kernels nvcc's names.
struct StubNamesStep {
  static constexpr llvm::StringLiteral Name = "stub-names";
  std::string Output;
  Strings HostLink;

  StepOptions options() {
    return {{"output", &Output, Argument::Output}, {"", &HostLink}};
  }
};

/// The bitcode of a device link, and how to compile it.
struct LinkedCode {
  DeviceTarget Target;
  /// A response file.
  std::string Inputs;
  Strings Libraries;
  /// If there is one, what the host registers is kept.
  std::string Manifest;
  /// Empty for the target's own.
  std::string Processor;
  Strings Features, Tuning;
  std::optional<int> Level, CodegenLevel;

  /// Its own, and then \p Others.
  StepOptions optionsAnd(const StepOptions &Others) {
    StepOptions All = {
        {"target", &Target},
        {"level", &Level},
        {"codegen-level", &CodegenLevel},
        {"processor", &Processor},
        {"manifest", &Manifest, Argument::Input, FileType::Manifest},
        {"feature", &Features},
        {"mllvm", &Tuning},
        {"library", &Libraries, Argument::Input},
        {"inputs", &Inputs, Argument::Input, FileType::List}};
    llvm::append_range(All, Others);
    return All;
  }
};

/// Compiles a whole program to assembly, for a linker that reads no bitcode.
struct OptimizeStep {
  static constexpr llvm::StringLiteral Name = "optimize";
  std::string Output;
  LinkedCode Code;

  StepOptions options() {
    return Code.optionsAnd({{"output", &Output, Argument::Output}});
  }
};

/// Links a device image from parts, or else from the whole program.
struct SplitLinkStep {
  static constexpr llvm::StringLiteral Name = "split-link";
  LinkedCode Code;
  /// The start of the names of its files.
  std::string Stem;
  /// The response file that it writes for the linker.
  std::string List;
  /// An option of the user's that rules the split out, or empty.
  std::string KeepsWholeFor;
  bool HidesWarnings = false;
  /// The command that makes an object of LLVM's assembly, but for its files.
  Strings Assembler;
  std::vector<Argument> Linker;

  StepOptions options() {
    return Code.optionsAnd({{"stem", &Stem},
                            {"list", &List},
                            {"keep-whole", &KeepsWholeFor},
                            {"no-warnings", &HidesWarnings},
                            {"assembler", &Assembler},
                            {"", &Linker}});
  }
};

/// Builds one batch of parts.
struct PartsStep {
  static constexpr llvm::StringLiteral Name = "parts";
  std::string Output, Batch;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"batch", &Batch, Argument::Input}};
  }
};

/// Runs on another machine what a launcher has sent there.
struct RemoteActionsStep {
  static constexpr llvm::StringLiteral Name = "remote-actions";
  std::string Request;

  StepOptions options() { return {{"input", &Request, Argument::Input}}; }
};

/// Checks the linked images against the host code, and then writes an empty
/// file.
struct VerifyStep {
  static constexpr llvm::StringLiteral Name = "verify";
  std::string Output, Manifest;
  bool OnlyWarns = false;
  ImageFiles Images;
  Strings HostLink;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"manifest", &Manifest, Argument::Input, FileType::Manifest},
            {"warn", &OnlyWarns},
            {"image", &Images, Argument::Input},
            {"", &HostLink}};
  }
};

/// Writes the host object that registers the images.
struct WrapStep {
  static constexpr llvm::StringLiteral Name = "wrap";
  std::string Output, HostTriple, Manifest;
  bool IsRelocatable = false, WritesIR = false;
  ImageFiles Images;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"host", &HostTriple},
            {"manifest", &Manifest, Argument::Input, FileType::Manifest},
            {"relocatable", &IsRelocatable},
            {"emit-llvm", &WritesIR},
            {"image", &Images, Argument::Input}};
  }
};

/// Checks the entry table in the host linker's output, and removes that if it
/// is wrong.
struct VerifyTableStep {
  static constexpr llvm::StringLiteral Name = "verify-table";
  std::string Manifest;
  bool OnlyWarns = false;
  /// The file, and its name for the user.
  std::string Linked, ShownAs;
  /// Empty unless the libraries are to be checked too.
  Strings HostLink;

  StepOptions options() {
    return {{"manifest", &Manifest, Argument::Input, FileType::Manifest},
            {"warn", &OnlyWarns},
            {"linked", &Linked, Argument::Output},
            {"name", &ShownAs},
            {"", &HostLink}};
  }
};

/// Reads a linker's messages from standard input, and says more about them.
struct ExplainStep {
  static constexpr llvm::StringLiteral Name = "explain";
  InputSources Sources;
  /// Empty for the host linker.
  std::string Manifest;
  Strings HostLink;

  StepOptions options() {
    return {{"source", &Sources},
            {"manifest", &Manifest, Argument::Input, FileType::Manifest},
            {"", &HostLink}};
  }
};

/// Makes the linked device code of a relocatable object final.
struct SeverStep {
  static constexpr llvm::StringLiteral Name = "sever";
  std::string Output, Input;

  StepOptions options() {
    return {{"output", &Output, Argument::Output},
            {"input", &Input, Argument::Input}};
  }
};

/// Tries the features that reach into Clang. The build runs it.
struct TrialsStep {
  static constexpr llvm::StringLiteral Name = "trials";

  static StepOptions options() { return {}; }
};

/// Stands for a job with conditions in a printed plan.
struct IfSelectedStep {
  static constexpr llvm::StringLiteral Name = "if-selected";
  bool AlwaysRuns = false;
  /// Each argument follows its conditions, which start with the ConditionFlag.
  Strings Command;

  StepOptions options() { return {{"always", &AlwaysRuns}, {"", &Command}}; }
};

} // namespace offload

#endif

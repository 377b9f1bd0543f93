// An action is a piece of work whose result follows from its tool, its
// arguments and the content of its inputs. So any runner may take it on: one
// that runs it here, one that looks it up in the cache, or one that sends it to
// another machine. Bazel's Remote Execution API draws the same lines.

#ifndef OFFLOAD_DRIVER_ACTION_ACTION_H
#define OFFLOAD_DRIVER_ACTION_ACTION_H

#include "driver/action/PartBuilder.h"
#include "driver/graph/Job.h"
#include "support/process/Fork.h"

namespace offload {

/// An assembler, an optimizer or a device linker.
struct ProgramRun {
  JobCommand Command;
  Strings Outputs;

  friend auto fieldsOf(ProgramRun &R) { return std::tie(R.Command, R.Outputs); }
};

/// A device pass's backend. Its outputs are the code and the encoded
/// BackendWarnings.
struct BackendRun {
  /// Those after -cc1.
  Strings Args;
  /// From saveModule(), with the device libraries in it.
  std::string Module;

  friend auto fieldsOf(BackendRun &R) { return std::tie(R.Args, R.Module); }
};

/// What makes code of a compile's parts: that compile's own backend.
struct CompileTools {
  /// Those after -cc1.
  Strings Args;

  friend auto fieldsOf(CompileTools &T) { return std::tie(T.Args); }
};
using PartTools = std::variant<LinkTools, CompileTools>;

/// One part of a split link or compile. Its output is the code, and for a
/// compile also the encoded BackendWarnings.
struct PartRun {
  PartTools Tools;
  std::string Bitcode;
  /// The assembler's files have names that start with this.
  std::string Scratch;

  friend auto fieldsOf(PartRun &R) {
    return std::tie(R.Tools, R.Bitcode, R.Scratch);
  }
};

struct ActionInput {
  std::string Name;
  Digest Content;

  bool operator==(const ActionInput &) const = default;
  friend auto fieldsOf(ActionInput &I) { return std::tie(I.Name, I.Content); }
};

struct Action {
  /// What to run, with this machine's paths.
  std::variant<ProgramRun, BackendRun, PartRun> Tool;
  /// The arguments that the result can depend on, without such paths.
  Strings Arguments;
  /// The programs that it runs, and all that it reads.
  std::vector<ActionInput> Inputs;
  bool MayRunRemotely = false;

  /// Covers the kind of tool, the arguments, the inputs and this program.
  Digest key() const;
  /// For messages: "backend", "parts", or the program's name.
  StringRef name() const;
  /// The other program that it starts, or empty.
  StringRef program() const;

  friend auto fieldsOf(Action &A) {
    return std::tie(A.Tool, A.Arguments, A.Inputs);
  }
};

/// An output's bytes. Those of a file are mapped, and not copied.
class Blob {
public:
  static Blob parse(StringRef Bytes);
  /// With the checks of readToolOutput().
  static Expected<Blob> ofToolOutput(StringRef Path);
  StringRef text() const { return Bytes; }

private:
  std::shared_ptr<FileBytes> Memory;
  StringRef Bytes;
};

struct ActionResult : Captured {
  /// Each is empty if it was not written.
  std::vector<std::optional<Blob>> Outputs;
  /// Where it has just come from. A program that ran here has its outputs in
  /// their files too.
  enum : uint8_t { Cache, Remote, Local } From = Cache;

  /// Empty if there is no such output.
  StringRef output(size_t Number) const;
  /// Whether it succeeded without a word.
  bool isClean() const { return succeeded() && Out.empty() && Err.empty(); }

  friend auto fieldsOf(ActionResult &R) {
    return std::tie(R.Status, R.Signal, R.Out, R.Err, R.Outputs);
  }
};

using ActionResults = std::vector<ActionResult>;

class ActionRunner {
public:
  virtual ~ActionRunner() = default;

  /// Runs them in order, and may stop early. \p Actions have one kind of tool.
  virtual ActionResults run(ArrayRef<Action> Actions) = 0;
};

} // namespace offload

#endif

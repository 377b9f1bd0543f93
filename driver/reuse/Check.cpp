// --offload-shortcuts=check: runs a job with its shortcuts and then without,
// and fails if the two results differ.

#include "driver/reuse/Reuse.h"
#include "support/files/FileBytes.h"
#include "support/process/Fork.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {
namespace {

struct Outcome : Captured {
  /// For each of the job's outputs, its content if it was written.
  std::vector<std::optional<std::string>> Files;
};

struct Difference {
  std::string What, Plain, Quick;
};

} // namespace

static Outcome observe(const Job &Work, function_ref<int()> Way) {
  Outcome Seen{captureFork(Way)};
  FileBytes Memory;
  for (const std::string &Path : Work.Outputs)
    Seen.Files.emplace_back(expectedToOptional(Memory.read(Path)));
  return Seen;
}

/// Shows the first line that differs, or else the first byte.
static Difference locate(const Twine &What, StringRef Plain, StringRef Quick) {
  size_t At =
      std::mismatch(Plain.begin(), Plain.end(), Quick.begin(), Quick.end())
          .first -
      Plain.begin();
  if (Plain.contains('\0') || Quick.contains('\0')) {
    auto Show = [&](StringRef Bytes) {
      constexpr size_t Shown = 8;
      return utostr(Bytes.size()) + " bytes, with " +
             toHex(Bytes.substr(At, Shown), /*LowerCase=*/true) + " there";
    };
    return {(What + ", from byte " + Twine(At)).str(), Show(Plain),
            Show(Quick)};
  }
  StringRef Same = Plain.take_front(At);
  auto Show = [&](StringRef Text) -> std::string {
    StringRef Rest = Text.substr(Same.rfind('\n') + 1);
    return Rest.empty() ? "no such line"
                        : ("'" + Rest.split('\n').first + "'").str();
  };
  return {(What + ", at line " + Twine(Same.count('\n') + 1)).str(),
          Show(Plain), Show(Quick)};
}

static std::optional<Difference>
firstDifference(const Job &Work, const Outcome &Plain, const Outcome &Quick) {
  auto Status = [](const Ending &End) {
    return End.succeeded() ? "it succeeded" : "it " + End.text();
  };
  if (Plain.Status != Quick.Status || Plain.Signal != Quick.Signal)
    return Difference{"its exit status", Status(Plain), Status(Quick)};
  // The report of a crash holds addresses.
  if (Plain.Signal)
    return std::nullopt;
  if (Plain.Err != Quick.Err)
    return locate("its messages", Plain.Err, Quick.Err);
  if (Plain.Out != Quick.Out)
    return locate("its standard output", Plain.Out, Quick.Out);
  // The outputs of a job that fails are removed.
  if (!Plain.succeeded())
    return std::nullopt;
  for (auto [Path, Right, Got] : zip(Work.Outputs, Plain.Files, Quick.Files)) {
    std::string What = ("its output '" + sys::path::filename(Path) + "'").str();
    if (Right.has_value() != Got.has_value())
      return Difference{What, Right ? "written" : "not written",
                        Got ? "written" : "not written"};
    if (Right && Got && *Right != *Got)
      return locate(What, *Right, *Got);
  }
  return std::nullopt;
}

int runBothWays(const Run &Job, function_ref<int()> WithShortcuts) {
  const offload::Job &Work = Job.Work;
  // A job would otherwise race the parse that it is meant to check.
  Job.Executor.awaitParsingJob();
  Outcome Quick = observe(Work, WithShortcuts);
  for (const std::string &Path : Work.Outputs)
    if (!is_contained(Work.Inputs, Path))
      std::ignore = sys::fs::remove(Path);
  Outcome Plain = observe(Work, [&] { return Job.execute(); });
  outs() << Plain.Out;
  errs() << Plain.Err;

  std::optional<Difference> Found = firstDifference(Work, Plain, Quick);
  if (!Found) {
    Job.Executor.note(kindName(Work.Kind) +
                      ": checked: the plain path gives the same result");
    leaveLike(Plain);
  }
  constexpr StringLiteral Program = "offload-clang";
  WithColor::error(errs(), Program)
      << "a shortcut changed the " << kindName(Work.Kind) << " job of '"
      << Work.Unit << "' for " << Work.Arch << ": " << Found->What << '\n';
  WithColor::note(errs(), Program) << "plain: " << Found->Plain << '\n';
  WithColor::note(errs(), Program) << "shortcut: " << Found->Quick << '\n';
  WithColor::note(errs(), Program)
      << "--offload-explain names the shortcuts that were taken, and "
         "--offload-shortcuts=none avoids them\n";
  return 1;
}

} // namespace offload

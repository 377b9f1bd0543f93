// --offload-shortcuts=check: runs a job with its shortcuts and then without,
// and fails if the two results differ. The reference reuses nothing, runs on
// this machine, and is neither split nor given threads.

#include "bundler/ImageInterface.h"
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
  std::string What, Where, Plain, Quick;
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
    return {What.str(), ", from byte " + utostr(At), Show(Plain), Show(Quick)};
  }
  StringRef Same = Plain.take_front(At);
  auto Show = [&](StringRef Text) -> std::string {
    StringRef Rest = Text.substr(Same.rfind('\n') + 1);
    return Rest.empty() ? "no such line"
                        : ("'" + Rest.split('\n').first + "'").str();
  };
  return {What.str(), ", at line " + utostr(Same.count('\n') + 1), Show(Plain),
          Show(Quick)};
}

/// One for each aspect of a result in which the two differ.
static std::vector<Difference>
differences(const Job &Work, const Outcome &Plain, const Outcome &Quick) {
  auto Status = [](const Ending &End) {
    return End.succeeded() ? "it succeeded" : "it " + End.text();
  };
  if (Plain.Status != Quick.Status || Plain.Signal != Quick.Signal)
    return {{"its exit status", "", Status(Plain), Status(Quick)}};
  std::vector<Difference> Found;
  // The report of a crash holds addresses.
  if (Plain.Signal)
    return Found;
  if (Plain.Err != Quick.Err)
    Found.push_back(locate("its messages", Plain.Err, Quick.Err));
  if (Plain.Out != Quick.Out)
    Found.push_back(locate("its standard output", Plain.Out, Quick.Out));
  // The outputs of a job that fails are removed.
  if (!Plain.succeeded())
    return Found;
  for (auto [Path, Right, Got] : zip(Work.Outputs, Plain.Files, Quick.Files)) {
    std::string What = ("its output '" + sys::path::filename(Path) + "'").str();
    if (Right.has_value() != Got.has_value())
      Found.push_back({What, "", Right ? "written" : "not written",
                       Got ? "written" : "not written"});
    else if (Right && Got && *Right != *Got)
      Found.push_back(locate(What, *Right, *Got));
  }
  return Found;
}

/// The output of a split job is laid out in another way than the whole
/// module's. So they must agree in what they say, and in what the host can use.
static std::vector<Difference>
differencesFromWhole(const Job &Work, Outcome Whole, Outcome Split) {
  for (Outcome *Each : {&Whole, &Split}) {
    Each->Err = Work.Target.rules()->withoutHarmlessWarnings(Each->Err);
    // Groups of kernels have their own order.
    if (Work.Kind == JobKind::Assemble) {
      auto Lines = split(Each->Err, '\n');
      Each->Err = join(std::set<StringRef>(Lines.begin(), Lines.end()), "\n");
    }
  }
  size_t Code =
      find(Work.Outputs, Work.pathOf(Argument::Output, FileType::Code)) -
      Work.Outputs.begin();
  auto TakeExports = [&](Outcome &Seen) {
    Expected<Exports> Found =
        listExports(std::exchange(Seen.Files[Code], "").value_or(""));
    return Found ? *Found : Exports{{toString(Found.takeError())}};
  };
  Exports Wanted = TakeExports(Whole), Got = TakeExports(Split);
  std::vector<Difference> Found = differences(Work, Whole, Split);
  if (!Whole.succeeded())
    return Found;
  // One part may export a variable only so that the others can name it.
  std::erase_if(Got.Variables, [&](const std::string &Each) {
    return !Wanted.Variables.contains(Each);
  });
  if (Wanted.Kernels != Got.Kernels)
    Found.push_back(locate("its kernels", join(Wanted.Kernels, "\n"),
                           join(Got.Kernels, "\n")));
  if (Wanted.Variables != Got.Variables)
    Found.push_back(locate("its variables", join(Wanted.Variables, "\n"),
                           join(Got.Variables, "\n")));
  return Found;
}

static Outcome observePlainPath(const Run &Job, bool Splits) {
  for (const std::string &Path : Job.Work.Outputs)
    if (!is_contained(Job.Work.Inputs, Path))
      std::ignore = sys::fs::remove(Path);
  Reuse Nothing{.Plan = Job.Policy.Plan, .Splits = Splits};
  return observe(
      Job.Work, [&] { return Run(Nothing, Job.Work, Job.Executor).execute(); });
}

/// What differs between two runs of the plain path, such as a time that a tool
/// prints, is no shortcut's doing. Two times may agree by chance, so it takes a
/// few runs to tell.
static void dropWhatVaries(const Run &Job, bool Splits, const Outcome &Plain,
                           std::vector<Difference> &Found) {
  constexpr int MostRuns = 3;
  for (int Count = 0; Count < MostRuns && !Found.empty(); ++Count) {
    Outcome Again = observePlainPath(Job, Splits);
    if (Again.succeeded() != Plain.succeeded())
      return;
    for (const Difference &Each : differences(Job.Work, Plain, Again)) {
      size_t Before = Found.size();
      erase_if(Found,
               [&](const Difference &Seen) { return Seen.What == Each.What; });
      if (Found.size() < Before)
        Job.Executor.note(kindName(Job.Work.Kind) + ": not checked: " +
                          Each.What + ", which the plain path varies too");
    }
  }
}

/// Runs a compile without the header that the driver has put first.
static Outcome observeUsersOrder(const Run &Job) {
  offload::Job Given = Job.Work;
  auto Last = find_if(reverse(Given.Args), [](const Argument &Each) {
    return Each.Text == "-include";
  });
  Given.Args.erase(Last.base() - 1, Last.base() + 1);
  return observePlainPath(Run(Job.Policy, Given, Job.Executor),
                          /*Splits=*/false);
}

/// Messages and dependency files list the headers in another order.
static std::vector<Difference> differencesInCode(const Job &Work, Outcome Given,
                                                 Outcome Reordered) {
  Given.Err = Reordered.Err;
  Given.Out = Reordered.Out;
  for (auto [Path, File, Other] :
       zip(Work.Outputs, Given.Files, Reordered.Files))
    if (Path != Work.pathOf(Argument::Output, FileType::Code))
      File = Other;
  return differences(Work, Given, Reordered);
}

static int reportDifference(const Job &Work, const Twine &Cause,
                            const Difference &Found, StringRef Advice) {
  constexpr StringLiteral Program = "offload-clang";
  WithColor::error(errs(), Program)
      << Cause << " changed the " << kindName(Work.Kind) << " job of '"
      << Work.Unit << (Work.Arch.empty() ? "'" : "' for ") << Work.Arch << ": "
      << Found.What << Found.Where << '\n';
  WithColor::note(errs(), Program) << "plain: " << Found.Plain << '\n';
  WithColor::note(errs(), Program) << "shortcut: " << Found.Quick << '\n';
  WithColor::note(errs(), Program) << Advice << '\n';
  return 1;
}

int runBothWays(const Run &Job, function_ref<int()> WithShortcuts) {
  const offload::Job &Work = Job.Work;
  // A job would otherwise race the parse that it is meant to check.
  Job.Executor.awaitParsingJob();
  Outcome Quick = observe(Work, WithShortcuts);
  const auto *Compile = std::get_if<CompileDetails>(&Work.Details);
  std::optional<Outcome> InUsersOrder;
  if (Compile && !Compile->FirstHeader.empty())
    InUsersOrder = observeUsersOrder(Job);
  Outcome Whole = observePlainPath(Job, /*Splits=*/false);
  if (InUsersOrder)
    if (auto Found = differencesInCode(Work, *InUsersOrder, Whole);
        !Found.empty())
      return reportDifference(
          Work, "including '" + Compile->FirstHeader + "' first", Found.front(),
          "compile this source without --offload-include-first");
  // The job's output is the same with and without the check, so a split job
  // runs once more. That also shows whether its parts were reused rightly.
  bool Splits = Work.isSplitLink() ||
                (Work.Kind == JobKind::Assemble && countGroups(Job) > 1) ||
                (Compile && Compile->MaySplit &&
                 !differences(Work, Whole, Quick).empty());
  Outcome Plain = Splits ? observePlainPath(Job, Splits) : Whole;
  outs() << Plain.Out;
  errs() << Plain.Err;

  std::vector<Difference> All = differences(Work, Plain, Quick);
  if (All.empty() && Splits)
    All = differencesFromWhole(Work, Whole, Plain);
  if (All.empty())
    Job.Executor.note(kindName(Work.Kind) +
                      ": checked: the plain path gives the same " +
                      (Splits ? "kernels and variables" : "result"));
  dropWhatVaries(Job, Splits, Plain, All);
  if (All.empty())
    leaveLike(Plain);
  return reportDifference(
      Work, "a shortcut", All.front(),
      "--offload-explain names the shortcuts that were taken, and "
      "--offload-shortcuts=none avoids them");
}

} // namespace offload

#include "driver/exec/report/Report.h"
#include "driver/exec/report/Diagnostics.h"
#include "driver/graph/Print.h"
#include "support/files/Text.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <set>

using namespace llvm;

namespace offload {

std::vector<std::pair<StringRef, std::chrono::nanoseconds>>
FinishedJob::stages() const {
  if (Work.Kind != JobKind::Compile)
    return {{Work.isSplitLink() ? "split" : kindName(Work.Kind), Result.Time}};
  return {{"front end", Result.Time - Result.BackendTime},
          {"backend", Result.BackendTime}};
}

std::chrono::nanoseconds FinishedJob::timeOf(const Loss &Lost) const {
  return Lost.Nanoseconds ? std::chrono::nanoseconds(*Lost.Nanoseconds)
                          : Result.Time - Result.BackendTime;
}

/// \p Jobs start with the one that has failed. It may have passed on the
/// failure of one of its subjobs, which follow it.
static void explainFailure(ArrayRef<FinishedJob> Jobs, StringRef Program) {
  const JobResult &Result = Jobs.front().Result;
  const FinishedJob *Cause = Jobs.begin();
  for (const FinishedJob &Each : Jobs.drop_front().take_while(
           [](const FinishedJob &Next) { return Next.Work.Parent; }))
    if (Each.Result.HandedOver.Status == Result.Status &&
        Each.Result.HandedOver.Signal == Result.Signal)
      Cause = &Each;
  const Job &Work = Cause->Work;
  std::string What = ("the " + kindName(Work.Kind) + " job of '" + Work.Unit +
                      "'" + (Work.Arch.empty() ? "" : " for " + Work.Arch) +
                      " (" + sys::path::filename(Work.program()) + ")")
                         .str();
  // A tool that has given its own error needs no second one.
  if (Result.Signal || !containsError(Result.Err))
    WithColor::error(errs(), Program)
        << What << ' ' << Result.text()
        << (Result.Signal ? Result.advice() : "") << '\n';
  if (!Result.FullDisk.empty())
    WithColor::note(errs(), Program) << Result.FullDisk << '\n';
  for (const Hint &Each : Work.Hints)
    if (StringRef(Result.Err).contains(Each.Symptom))
      WithColor::note(errs(), Program) << Each.Advice << '\n';
}

static void explain(ArrayRef<FinishedJob> Unit) {
  auto About = [](const Job &Work) -> raw_ostream & {
    return errs() << Work.Unit
                  << (Work.Arch.empty() ? "" : " (" + Work.Arch + ")") << ": ";
  };
  for (const auto &[Work, Result] : Unit)
    for (const std::string &Line : Result.Notes)
      About(Work) << Line << '\n';

  MapVector<StringRef, std::chrono::nanoseconds> Stages;
  for (const FinishedJob &Each : Unit) {
    for (auto [Name, Time] : Each.stages())
      Stages[Name] += Time;
    for (const Loss &Lost : Each.Result.Losses)
      if (!Lost.Cause.empty())
        About(Each.Work) << "time: " << secondsText(Each.timeOf(Lost))
                         << " went to " << Lost.Cause << '\n';
  }
  if (Unit.empty())
    return;
  errs() << Unit.front().Work.Unit << ": time: ";
  for (ListSeparator Comma; auto [Name, Time] : Stages)
    errs() << Comma << Name << ' ' << secondsText(Time);
  errs() << '\n';
}

std::string Reporter::signedAsProgram(StringRef Said) const {
  Strings Lines;
  for (StringRef Line : split(Said, '\n'))
    Lines.push_back(Line.consume_front("offload-clang: ")
                        ? Program + ": " + Line.str()
                        : Line.str());
  return join(Lines, "\n");
}

void Reporter::report(ArrayRef<FinishedJob> Unit) const {
  std::vector<PassOutput> Passes;
  std::set<int> Signals;
  for (const auto &[Work, Result] : Unit) {
    Log.add(Work, Result);
    // What crashes one pass crashes the others, and one dump is enough. A full
    // disk needs none.
    bool IsNoise = (Result.Signal && !Signals.insert(Result.Signal).second) ||
                   (!Result.FullDisk.empty() &&
                    StringRef(Result.Err).contains("\nStack dump:"));
    if (Verbose || !Prompt.empty()) {
      if (!Log.Commands)
        printCommand(errs() << Prompt, Work.command(), !Prompt.empty());
      errs() << Result.Err;
    } else if (!IsNoise) {
      Passes.push_back({Work.Arch, Result.Err});
    }
    outs() << Result.Out;
    outs().flush();
  }
  errs() << mergeDiagnostics(Passes);
  if (Explains)
    explain(Unit);
  if (Listener)
    Listener(Unit);

  const auto *Failed = find_if(
      Unit, [](const FinishedJob &Each) { return !Each.Result.succeeded(); });
  // A program's status is its own affair.
  if (Failed != Unit.end() && Failed->Work.Kind != JobKind::Run)
    explainFailure({Failed, Unit.end()}, Program);
}

} // namespace offload

#include "driver/exec/report/Report.h"
#include "driver/exec/report/Diagnostics.h"
#include "driver/graph/Print.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <set>

using namespace llvm;

namespace offload {

static void explainFailure(const FinishedJob &Failed, StringRef Program) {
  const auto &[Work, Result] = Failed;
  std::string What = ("the " + kindName(Work.Kind) + " job of '" + Work.Unit +
                      "'" + (Work.Arch.empty() ? "" : " for " + Work.Arch) +
                      " (" + sys::path::filename(Work.command()[0]) + ")")
                         .str();
  // A tool that has given its own error needs no second one.
  if (Result.Signal || !containsError(Result.Err))
    WithColor::error(errs(), Program)
        << What << ' ' << Result.text()
        << (Result.Signal ? Result.advice() : "") << '\n';
  if (!Result.FullDisk.empty())
    WithColor::note(errs(), Program) << Result.FullDisk << '\n';
  if (!Work.Hint.empty())
    WithColor::note(errs(), Program) << Work.Hint << '\n';
}

static void printNotes(const FinishedJob &Finished) {
  const auto &[Work, Result] = Finished;
  for (const std::string &Line : Result.Notes)
    errs() << Work.Unit << (Work.Arch.empty() ? "" : " (" + Work.Arch + ")")
           << ": " << Line << '\n';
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
    if (Verbose) {
      if (!Log.Commands)
        printCommand(errs(), Work.command(), /*Quote=*/false);
      errs() << Result.Err;
    } else if (!IsNoise) {
      Passes.push_back({Work.Arch, Result.Err});
    }
    outs() << Result.Out;
    outs().flush();
  }
  errs() << mergeDiagnostics(Passes);
  if (Explains)
    for (const FinishedJob &Each : Unit)
      printNotes(Each);

  const auto *Failed = find_if(
      Unit, [](const FinishedJob &Each) { return !Each.Result.succeeded(); });
  if (Failed != Unit.end())
    explainFailure(*Failed, Program);
}

} // namespace offload

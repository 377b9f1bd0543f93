#include "driver/action/JobServices.h"
#include "support/process/Program.h"

using namespace llvm;

namespace offload {

void JobServices::note(const Twine &Line) const {
  if (Executor)
    Executor->note(Line);
}

SubjobResults JobServices::runSubjobs(ArrayRef<Job> Jobs) const {
  if (Executor && !Jobs.empty())
    return Executor->runSubjobs(Jobs);
  SubjobResults Results(Jobs.size());
  for (auto [Work, Result] : zip(Jobs, Results))
    if (!Result.emplace(runProgram(Work.command(), /*KeepsOutputApart=*/true))
             .succeeded())
      break;
  return Results;
}

} // namespace offload

#include "driver/plan/link/Conditions.h"
#include "driver/plan/Planner.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral ConditionFlag = "--if=";

void addConditions(Job &Work, ArrayRef<std::string> Conditions) {
  for (const std::string &Path : Conditions)
    Work.Command.push_back((ConditionFlag + Path).str());
}

Job applyConditions(Job Work, bool Always) {
  if (none_of(Work.Command,
              [](StringRef Arg) { return Arg.starts_with(ConditionFlag); }))
    return Work;
  Strings Prefix = stepJob(Work.Kind, "if-selected", "", "").Command;
  if (Always)
    Prefix.emplace_back("--always");
  Prefix.emplace_back("--");
  Work.Command.insert(Work.Command.begin(), Prefix.begin(), Prefix.end());
  return Work;
}

} // namespace offload

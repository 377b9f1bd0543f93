#include "driver/reuse/ParseExchange.h"

using namespace llvm;

namespace offload {

Strings frontendArguments(const JobCommand &Compile) {
  Strings Command = Compile.command();
  return ArrayRef(Command).drop_front(Command[2] == SplitFlag ? 3 : 2);
}

static std::string inboxOf(StringRef Output) {
  return (Output + ".parse").str();
}

ParseExchange::ParseExchange(const Run &Job, StringRef Obstacle) : Job(Job) {
  StringRef Own = Job.Work.pathOf(Argument::Output, FileType::Code);
  if (!Job.Policy.SharesParses || !Job.isTemporary(Own))
    return;
  if (!Obstacle.empty()) {
    if (!Job.Work.Followers.empty())
      Job.Executor.note("parse: not shared: " + Obstacle);
    return;
  }
  if (Job.Work.ParsingJob)
    Inbox = inboxOf(Own);
  for (JobID ID : Job.Work.Followers) {
    offload::Job Other = Job.Policy.Plan.job(ID);
    Followers.push_back({Other.Arch, frontendArguments(Other)});
    PreambleOptions.push_back(
        std::get_if<CompileDetails>(&Other.Details)->CommonOptions);
    Outputs.emplace_back(Other.pathOf(Argument::Output, FileType::Code));
  }
}

bool ParseExchange::isWantedBy(size_t Follower) const {
  return !sys::fs::exists(inboxOf(Outputs[Follower])) &&
         !sys::fs::exists(Outputs[Follower]);
}

/// Whether it points into the predefined macros or at a pasted token. Their
/// lines depend on the architecture, although the program does not.
static bool pointsOutsideFiles(StringRef Said) {
  return Said.contains("<scratch space>") ||
         Said.count("<built-in>") != Said.count("from <built-in>");
}

void ParseExchange::give(size_t Follower, Attempt<SharedModule> &Code,
                         const Findings &Found, int64_t Nanoseconds) const {
  auto [Out, Said] = printedSoFar();
  StringRef Processor =
      std::get_if<CompileDetails>(&Job.Work.Details)->Processor;
  StringRef Obstacle = Found.Files.Stray;
  if (!Code)
    Obstacle = Code.declined().Why;
  else if (StringRef(Said).contains(Processor) || pointsOutsideFiles(Said))
    Obstacle = "a diagnostic depends on the architecture";
  else if (!Out.empty())
    Obstacle = "it prints to standard output";
  if (!Code || !Obstacle.empty()) {
    const std::string &Other = Followers[Follower].Arch;
    auto IsNamed = [&](StringRef Path) { return Obstacle.contains(Path); };
    // The user can do nothing about the SDK's headers.
    if (IsNamed(Job.Work.Unit) || any_of(Found.UserHeaders, IsNamed))
      Job.Executor.log(Loss{"",
                            (Job.Work.Arch + " and " + Other +
                             " each parse the source, because " + Obstacle +
                             ". Let them see the same code.")
                                .str(),
                            Nanoseconds});
    return Job.Executor.note("parse: not shared with " + Other + ": " +
                             Obstacle);
  }
  writeWhole(inboxOf(Outputs[Follower]),
             encode(SharedParse{Job.Work.Arch, std::move(*Code), Said, Found}));
}

bool ParseExchange::hasArrived() const {
  return mayArrive() && sys::fs::exists(Inbox);
}

Attempt<SharedParse> ParseExchange::take() {
  if (!hasArrived())
    return Declined();
  Expected<SharedParse> Parse =
      decodeFile<SharedParse>(std::exchange(Inbox, ""));
  if (!Parse)
    return decline(Parse.takeError());
  return std::move(*Parse);
}

} // namespace offload

#include "driver/action/RemoteRunner.h"
#include "driver/action/LocalRunner.h"
#include "driver/cache/Identity.h"
#include "driver/graph/StepArguments.h"
#include "support/process/Program.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

namespace {

/// It is sealed with this program's identity, so another build refuses it. The
/// reply is sealed with the request's path, which is used once.
struct RemoteRequest {
  std::string Folder;
  /// Another machine may have another program at the same path.
  Digest Program;
  std::vector<Action> Actions;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(RemoteRequest &R) {
    return std::tie(R.Folder, R.Program, R.Actions);
  }
};

} // namespace

static std::string replyFile(StringRef Path) { return (Path + ".reply").str(); }

static Attempt<Digest> programDigest(const Action &Work) {
  if (Work.program().empty())
    return Digest();
  return toolIdentity(/*Cache=*/nullptr, Work.program());
}

static std::string whyLost(const Captured &End) {
  std::string Why = End.succeeded() ? "left no result" : End.text();
  StringRef Said = StringRef(End.Err).trim();
  return Said.empty() ? Why : Why + " (" + Said.split('\n').first.str() + ")";
}

ActionResults RemoteRunner::send(ArrayRef<Action> Actions) const {
  const Launcher &Cluster = *Services.Cluster;
  Attempt<Digest> Program = programDigest(Actions.front());
  if (!Program) {
    Services.note("launcher: none: " + Program.declined().Why);
    return {};
  }
  RemoteRequest Request{currentFolder(), *Program, Actions};
  SmallString<128> Path("action-" + randomName());
  sys::path::make_absolute(Cluster.Folder, Path);
  sys::path::make_absolute(Request.Folder, Path);
  if (errorToBool(writeFile(Path, seal(ownIdentity(), Request))))
    return {};

  Strings Command = Cluster.Command;
  append_range(Command, stepCommand(RemoteActionsStep{Path.str().str()}));
  Captured End;
  Services.Executor->whileIdle([&] { End = runProgram(Command); });
  std::optional<ActionResults> Reply =
      valueIn<ActionResults>(unsealFile(digestOf(Path), replyFile(Path)));
  std::ignore = sys::fs::remove(Path);
  if (!Reply || Reply->size() > Actions.size()) {
    Cluster.Lost.raise("the launcher '" + Cluster.Command.front() + "' " +
                       whyLost(End) + "; the rest of this command runs here");
    return {};
  }
  Services.note(
      "launcher: ran: " + Actions.front().name() +
      (Reply->empty() ? ", which has a message and runs again here" : ""));
  for (ActionResult &Each : *Reply)
    Each.From = ActionResult::Remote;
  return std::move(*Reply);
}

ActionResults RemoteRunner::run(ArrayRef<Action> Actions) {
  ActionResults Results;
  if (Services.hasCluster() && !Actions.empty() &&
      all_of(Actions, std::mem_fn(&Action::MayRunRemotely)))
    Results = send(Actions);
  if (Next && all_of(Results, std::mem_fn(&ActionResult::isClean)))
    append_range(Results, Next->run(Actions.drop_front(Results.size())));
  return Results;
}

/// A job that was given up for lost may still be running, so it writes no file
/// that the sender's own attempt would.
static void moveFiles(Action &Work, const std::string &Stem) {
  if (auto *Part = std::get_if<PartRun>(&Work.Tool))
    Part->Scratch = Stem;
  if (auto *Program = std::get_if<ProgramRun>(&Work.Tool)) {
    for (auto [Number, Output] : enumerate(Program->Outputs)) {
      std::string Own = (Stem + "-" + Twine(Number) + ".o").str();
      Program->Command.redirect(Output, Own);
      Output = Own;
    }
  }
}

Error serveRemoteActions(StringRef Path) {
  if (!sys::fs::exists(Path))
    return createStringError("this machine does not see '" + Path + "'");
  std::optional<RemoteRequest> Request =
      valueIn<RemoteRequest>(unsealFile(ownIdentity(), Path));
  if (!Request || Request->Actions.empty())
    return createStringError("'" + Path +
                             "' is from another build of offload-clang");
  if (std::error_code Code = sys::fs::set_current_path(Request->Folder))
    return createFileError(Request->Folder, Code);
  const Action &First = Request->Actions.front();
  if (Attempt<Digest> Program = programDigest(First);
      !Program || *Program != Request->Program)
    return createStringError("'" + First.program() +
                             "' differs on this machine");

  for (Action &Each : Request->Actions)
    moveFiles(Each, Path.str());
  LocalRunner Local;
  ActionResults Results = Local.run(Request->Actions);
  if (!Local.Fault.empty())
    return createStringError(Local.Fault);
  if (!Results.empty() && Results.back().Signal)
    return createStringError(First.name() + " " + Results.back().text());
  // A failure may be this machine's, so the sender tries for itself.
  if (!Results.empty() && Results.back().Status)
    Results.pop_back();
  return replaceFile(replyFile(Path), seal(digestOf(Path), Results));
}

} // namespace offload

#include "driver/launch/Launcher.h"
#include "bundler/files/FileBytes.h"
#include "driver/cache/Identity.h"
#include "driver/exec/process/Apart.h"
#include "driver/steps/Steps.h"
#include "driver/toolchain/Installation.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

// A request is sealed with the program's identity, so another build refuses it.
// Its fields are the sender's folder, the errand, and the errand's own. A reply
// is sealed with the request's path, which is used once.
static std::string replyFile(StringRef Path) { return (Path + ".reply").str(); }

static std::string whyLost(Ending End, StringRef Said) {
  std::string Why = End.succeeded() ? "left no result" : End.text();
  Said = Said.trim();
  return Said.empty() ? Why : Why + " (" + Said.split('\n').first.str() + ")";
}

std::optional<Record> Courier::send(StringRef Errand,
                                    ArrayRef<StringRef> Fields) const {
  if (!*this)
    return std::nullopt;
  std::string Here = currentFolder();
  SmallString<128> Path;
  sys::fs::createUniquePath("errand-%%%%%%%%%%%%", Path,
                            /*MakeAbsolute=*/false);
  sys::path::make_absolute(To->Folder, Path);
  sys::path::make_absolute(Here, Path);
  std::vector<StringRef> All = {Here, Errand};
  append_range(All, Fields);
  if (errorToBool(writeFile(Path, seal(ownIdentity(), All))))
    return std::nullopt;

  Job Launch{.Command = To->Command};
  append_values(Launch.Command, ownPath(), (StepFlag + "errand").str(),
                ("--input=" + Path).str());
  Descriptor Log = memoryFile();
  Ending End;
  Executor.whileIdle([&] { End = runProgram(Launch, Log, Log); });
  std::optional<Record> Reply = unsealFile(digestOf(Path), replyFile(Path));
  std::ignore = sys::fs::remove(Path);
  if (!Reply) {
    To->Lost.raise("the launcher '" + To->Command.front() + "' " +
                   whyLost(End, contentOf(Log.get())) +
                   "; the rest of this command runs here");
    return std::nullopt;
  }
  bool IsDone = !Reply->Fields.empty();
  Executor.note("launcher: ran: " + Errand +
                (IsDone ? "" : ", which has a message and runs again here"));
  return IsDone ? Reply : std::nullopt;
}

Expected<Delivery> Delivery::read(StringRef Path) {
  if (!sys::fs::exists(Path))
    return createStringError("this machine does not see '" + Path + "'");
  std::optional<Record> Content = unsealFile(ownIdentity(), Path);
  if (!Content || Content->Fields.size() < 2)
    return createStringError("'" + Path +
                             "' is from another build of offload-clang");
  if (std::error_code Code = sys::fs::set_current_path((*Content)[0]))
    return createFileError((*Content)[0], Code);
  StringRef Errand = (*Content)[1];
  Content->Fields.erase(Content->Fields.begin(), Content->Fields.begin() + 2);
  return Delivery{Path.str(), Errand, std::move(*Content)};
}

Error Delivery::reply(ArrayRef<StringRef> Result) const {
  return replaceFile(replyFile(Path), seal(digestOf(Path), Result));
}

} // namespace offload

// Keeps the results of ptxas and of the device linkers. What these read cannot
// be watched, so a result is kept only if we understand the command in full,
// and its inputs are proved to lead to no other file.

#include "bundler/files/Arguments.h"
#include "bundler/files/FileBytes.h"
#include "driver/cache/FileFacts.h"
#include "driver/cache/Identity.h"
#include "driver/reuse/Reuse.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/ToolOptions.h"
#include "wrapper/compile/SelfContained.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

namespace {

/// What a tool's result rests on.
struct ToolKey {
  Strings Args;
  /// Each program and input: its name, and its content's digest.
  Strings Files;
  /// The paths of the inputs that hold code.
  Strings Code;
};

} // namespace

/// The manifest and the lists of inputs name other files in the temporary
/// folder.
static Error addInput(const Run &Job, StringRef Path, ToolKey &Key) {
  if (Path.ends_with("/manifest")) {
    FileBytes Memory;
    Expected<StringRef> Text = Memory.read(Path);
    if (Text)
      append_values(Key.Files, Job.portable(Path),
                    digestOf(Job.portable(*Text)));
    return Text.takeError();
  }
  if (!Path.ends_with(".rsp") || !sys::fs::exists(Path)) {
    append_values(Key.Files, Job.portable(Path), digestOfFile(Path));
    if (sys::fs::exists(Path))
      Key.Code.emplace_back(Path);
    return Error::success();
  }
  Expected<Strings> Listed = expandResponseFiles(("@" + Path).str());
  if (!Listed)
    return Listed.takeError();
  append_values(Key.Files, Job.portable(Path), utostr(Listed->size()));
  for (const std::string &Each : *Listed) {
    if (!Job.isTemporary(Each))
      return createStringError("it reads '" + Each + "'");
    append_values(Key.Files, Job.portable(Each), digestOfFile(Each));
    Key.Code.push_back(Each);
  }
  return Error::success();
}

/// PTX cannot include a file. But for debug information, ptxas records the size
/// and time of each source.
static Error addSourceStamps(StringRef Ptx, ToolKey &Key) {
  FileBytes Memory;
  StringRef Text = expectedToOptional(Memory.read(Ptx)).value_or("");
  static const Regex Directive("^[ \t]+[0-9]+[ \t]+\"(.*)\"$");
  for (StringRef Rest : drop_begin(split(Text, ".file"))) {
    SmallVector<StringRef> Match;
    if (!Directive.match(Rest.split('\n').first, &Match))
      return createStringError("a source is named in an unusual way");
    std::string Path;
    for (Rest = Match[1]; !Rest.empty(); Rest = Rest.drop_front()) {
      // Bytes outside ASCII are written in octal.
      unsigned Byte = 0;
      if (Rest.starts_with("\\") && Rest.size() >= 4 &&
          to_integer(Rest.substr(1, 3), Byte, 8)) {
        Path += static_cast<char>(Byte);
        Rest = Rest.drop_front(3);
      } else if (Rest.starts_with("\\") || Rest.starts_with("\"")) {
        return createStringError("a source has an unusual name");
      } else {
        Path += Rest.front();
      }
    }
    FileStamp Stamp = FileStamp::of(Path);
    append_values(Key.Files, Path,
                  utostr(Stamp.Size) + " " + itostr(Stamp.Modified));
  }
  return Error::success();
}

static bool namesOutput(StringRef Flag) {
  return is_contained({"o", "output-file"}, Flag.ltrim('-'));
}

static Expected<ToolKey> toolKey(const Run &Job) {
  if (StringRef Name = variableThatWritesFile(); !Name.empty())
    return createStringError(Name + " is set");
  ToolKey Key;
  const Strings &Command = Job.Work.Command;
  StringRef Folder = Job.Policy.Plan.Workspace;
  bool NamesProgram = true;
  for (StringRef Arg : Command) {
    Key.Args.push_back(Job.portable(Arg));
    size_t At = Folder.empty() ? StringRef::npos : Arg.find(Folder);
    StringRef Path = At == StringRef::npos ? Arg : Arg.substr(At).rtrim('"');
    // The name of a staged output may contain the temporary folder's.
    if (is_contained(Job.Work.Outputs, Arg) ||
        is_contained(Job.Work.Outputs, Path))
      continue;
    if (At != StringRef::npos) {
      if (Error E = addInput(Job, Path, Key))
        return E;
    } else if (NamesProgram) {
      Digest Program = Arg == ownPath() ? ownIdentity()
                                        : programIdentity(*Job.results(), Arg);
      if (Program.empty())
        return createStringError("'" + Arg + "' cannot be read");
      append_values(Key.Files, Arg.str(), Program);
      NamesProgram = false;
    } else if (!touchesNoFile(Arg) || namesOutput(Key.Args.end()[-2]) ||
               (!Arg.starts_with("-") && sys::fs::is_regular_file(Arg))) {
      return createStringError("'" + Arg + "' may read or write another file");
    } else {
      NamesProgram = Arg == "--";
    }
  }
  if (Job.Work.Kind != JobKind::Assemble)
    return Key;
  if (!is_contained(Command, "-arch") && !is_contained(Command, "--gpu-name"))
    return createStringError("this assembler may include other files");
  append_values(Key.Files, "ptxas", ptxasIdentity(*Job.results()));
  for (const std::string &Ptx : Job.Work.Inputs)
    if (Error E = addSourceStamps(Ptx, Key))
      return E;
  return Key;
}

/// This loads the inputs, so it is left until the cache has missed. A key that
/// is found has passed it.
static Error proveKeyComplete(const Run &Job, const ToolKey &Key) {
  if (Job.Work.Kind != JobKind::DeviceLink)
    return Error::success();
  for (const std::string &Path : Key.Code) {
    FileBytes Memory;
    Expected<StringRef> Bytes = Memory.read(Path);
    if (Error E = Bytes ? proveSelfContained(*Bytes) : Bytes.takeError())
      return createStringError("'" + sys::path::filename(Path) + "' has " +
                               toString(std::move(E)));
  }
  return Error::success();
}

static std::string whatChanged(const std::optional<Record> &Last,
                               const ToolKey &Now) {
  if (!Last)
    return "it has not run before";
  if (std::string Why = changedArgument(unpack((*Last)[0]), Now.Args);
      !Why.empty())
    return Why;
  std::vector<StringRef> Old = unpack((*Last)[1]);
  auto [OldAt, NewAt] =
      std::mismatch(Old.begin(), Old.end(), Now.Files.begin(), Now.Files.end());
  if (NewAt == Now.Files.end())
    return OldAt == Old.end() ? "its result is not in the cache"
                              : "it has fewer inputs";
  StringRef Name = Now.Files[(NewAt - Now.Files.begin()) / 2 * 2];
  return ("'" + sys::path::filename(Name) + "' changed").str();
}

int runTool(const Run &Job) {
  Expected<ToolKey> Parts = toolKey(Job);
  if (!Parts)
    return Job.plainly(toString(Parts.takeError()));
  StringRef Stage = kindName(Job.Work.Kind);
  Strings Fields = {packStrings(Parts->Args), packStrings(Parts->Files)};
  Digest Key = Run::key("tool", Fields);
  if (Job.restoreResult(Key)) {
    Job.reused(Stage);
    return 0;
  }

  Digest LastKey =
      Run::localKey("last", {Job.Work.Unit, Job.Work.Arch, Stage.str()});
  if (Error E = proveKeyComplete(Job, *Parts))
    return Job.plainly("it may read other files: " + toString(std::move(E)));
  Job.ran(Stage, whatChanged(Job.results()->get(LastKey), *Parts));
  if (int Status = Job.execute())
    return Status;
  Job.keepResult(Key);
  Job.results()->put(LastKey, {Fields[0], Fields[1]});
  return 0;
}

} // namespace offload

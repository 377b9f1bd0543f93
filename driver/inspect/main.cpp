// offload-inspect: looks inside objects, archives, libraries, programs and
// device images.

#include "driver/inspect/Views.h"
#include "support/Targets.h"
#include "support/files/FileBytes.h"
#include "support/files/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace offload;

static constexpr char Usage[] =
    R"(USAGE: offload-inspect [SUBCOMMAND] [OPTIONS] FILE...

Looks inside objects, archives, libraries, programs and device images.

SUBCOMMANDS:
  list      The device images: kind, architecture, size and state (the default)
  kernels   Each kernel's registers, spills, shared memory and code size
  size      What makes the file large, by architecture, kernel and duplicate
  check     Whether the host's kernels are in the images, and run on --arch
  diff      The kernels that came, went or changed between two files
  extract   Writes the images as files into the folder -o (default: this one)
  prune     Writes to -o a copy of an object or archive with only --arch

OPTIONS:
  --arch <list>   Only these architectures; for check, the GPUs to run on
  --json          Prints JSON
  -o <path>       Where extract and prune write
  --top <n>       The rows in each ranking of size (default: 10; 0 for all)

The exit status is 0; 1 if check finds a problem or diff a difference; 2 after
an error.
)";

namespace {

enum Status : uint8_t { Fine, Objection, Trouble };

struct Subcommand {
  StringRef Name;
  /// Null for diff, which takes its files together.
  Expected<View> (*Run)(const InspectedFile &);
};

struct Request {
  const Subcommand *Command = nullptr;
  InspectOptions Options;
  bool AsJson = false;
  Strings Paths;
};

} // namespace

static constexpr Subcommand Subcommands[] = {
    {"list", listImages},   {"kernels", listKernels},   {"size", explainSize},
    {"check", checkImages}, {"extract", extractImages}, {"prune", pruneImages},
    {"diff", nullptr}};

static Error checkRequest(const Request &Asked) {
  StringRef Name = Asked.Command->Name;
  if (Asked.Paths.empty())
    return createStringError("no file is named; see --help");
  if (Name == "diff" && Asked.Paths.size() != 2)
    return createStringError("diff takes two files");
  if (Name == "prune" &&
      (Asked.Paths.size() != 1 || Asked.Options.Archs.empty() ||
       Asked.Options.Output.empty()))
    return createStringError("prune takes one file, --arch and -o");
  if (!Asked.Options.Output.empty() && Name != "prune" && Name != "extract")
    return createStringError("only extract and prune take -o");
  StringSet<> Names;
  for (StringRef Path : Asked.Paths)
    if (Name == "extract" &&
        !Names.insert(plainFileName(sys::path::filename(Path))).second)
      return createStringError(
          "the images of '" + Path +
          "' would get the names of "
          "another file's; extract it into another folder");
  return Error::success();
}

static Expected<Request> parse(int Argc, const char **Argv) {

  cl::list<std::string> Words(cl::Positional), Archs("arch");
  cl::opt<std::string> Output("o");
  cl::opt<unsigned> Top("top", cl::init(10));
  cl::opt<bool> AsJson("json");
  std::string Problem;
  raw_string_ostream Problems(Problem);
  if (!cl::ParseCommandLineOptions(Argc, Argv, "", &Problems))
    return createStringError(
        Problem.empty() ? "see --help"
                        : StringRef(Problem).split(": ").second.rtrim());

  Request Asked{Subcommands, {{}, Output, Top}, AsJson, Words};
  for (const Subcommand &Each : Subcommands)
    if (!Words.empty() && Words.front() == Each.Name) {
      Asked.Command = &Each;
      Asked.Paths.erase(Asked.Paths.begin());
    }
  for (StringRef List : Archs) {
    Strings Named = splitArchitectures(List);
    if (Named.empty())
      return createStringError("--arch names no architecture");
    append_range(Asked.Options.Archs, Named);
  }
  if (Error E = checkRequest(Asked))
    return E;
  if (Asked.Options.Output.empty())
    Asked.Options.Output = ".";
  return Asked;
}

static Status report(Error Problem) {
  outs().flush();
  handleAllErrors(std::move(Problem), [](const ErrorInfoBase &Each) {
    WithColor::error(errs(), "offload-inspect")
        << withoutControls(Each.message()) << '\n';
  });
  return Trouble;
}

static Expected<View> inspect(const Request &Asked,
                              ArrayRef<std::string> Paths) {
  FileBytes Memory;
  std::vector<InspectedFile> Files;
  for (const std::string &Path : Paths) {
    Expected<StringRef> Bytes = Memory.read(Path);
    if (!Bytes)
      return Bytes.takeError();
    Files.push_back({Path, *Bytes, Asked.Options});
  }
  return Asked.Command->Run ? Asked.Command->Run(Files[0])
                            : diffKernels(Files[0], Files[1]);
}

/// A file that cannot be read does not keep the others from being shown.
static Status run(const Request &Asked) {
  Status Worst = Fine;
  json::Array Results;
  size_t Step = Asked.Command->Run ? 1 : 2;
  for (size_t At = 0; At < Asked.Paths.size(); At += Step) {
    ArrayRef<std::string> Paths = ArrayRef(Asked.Paths).slice(At, Step);
    Expected<View> Shown = inspect(Asked, Paths);
    json::Object Fields;
    if (Shown) {
      Worst = std::max(Worst, Shown->Objects ? Objection : Fine);
      Fields = std::move(Shown->Fields);
      if (!Asked.AsJson)
        outs() << (At ? "\n" : "") << withoutControls(join(Paths, " -> "))
               << ": " << Shown->Text;
    } else {
      std::string Message = toString(Shown.takeError());
      Fields["error"] = toUTF8(Message);
      Worst = report(createStringError(Message));
    }
    Fields["file"] = toUTF8(Paths.back());
    if (Step == 2)
      Fields["old_file"] = toUTF8(Paths.front());
    Results.emplace_back(std::move(Fields));
  }
  if (Asked.AsJson)
    outs() << formatv("{0:2}\n",
                      json::Value(json::Object{{"version", 1},
                                               {"files", std::move(Results)}}));
  return Worst;
}

int main(int Argc, const char **Argv) {
  if (any_of(ArrayRef(Argv, Argc), [](StringRef Arg) {
        return is_contained({"-h", "-help", "--help"}, Arg);
      })) {
    outs() << Usage;
    return Fine;
  }
  Expected<Request> Asked = parse(Argc, Argv);
  if (!Asked)
    return report(Asked.takeError());

  // The symbols of bitcode come from its target.
  initializeTargets();
  enableRecovery();
  return run(*Asked);
}

#include "driver/toolchain/sdks/Search.h"
#include "support/files/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using sys::path::parent_path;

namespace offload {

Search::Search(const CommandLine &Line)
    : Args(Line.Args), Host(Triple::normalize(Args.getLastArgValue(
                           opt::OPT_target, sys::getDefaultTargetTriple()))),
      Sysroot(Args.getLastArgValue(opt::OPT__sysroot_EQ)) {}

static void addNamed(SdkPlaces &To, StringRef Folder, StringRef Source,
                     bool IsChosen) {
  if (!Folder.empty())
    To.push_back({Folder.take_front().str() + Folder.substr(1).rtrim('/').str(),
                  Source.str() + " names it", IsChosen});
}

void Search::addOption(SdkPlaces &To, opt::ID Option) const {
  if (const llvm::opt::Arg *Given = Args.getLastArg(Option))
    addNamed(To, Given->getValue(), Given->getSpelling().rtrim('='),
             /*IsChosen=*/true);
}

void Search::addVariable(SdkPlaces &To, StringRef Name, bool IsChosen) {
  addNamed(To, StringRef(sys::Process::GetEnv(Name).value_or("")).trim(), Name,
           IsChosen);
}

void Search::addPrefixOf(SdkPlaces &To, StringRef Program) {
  SmallString<128> Real;
  if (ErrorOr<std::string> Path = sys::findProgramByName(Program);
      Path && !sys::fs::real_path(*Path, Real))
    To.push_back({parent_path(parent_path(Real)).str(),
                  "its " + Program.str() + " is on PATH"});
}

void Search::addUsual(SdkPlaces &To, StringRef Folder) const {
  std::string Path = Sysroot + Folder.str();
  Strings Paths =
      versionedIn(parent_path(Path), sys::path::filename(Path).str() + "-");
  Paths.insert(Paths.begin(), Path);
  for (const std::string &Each : Paths)
    To.push_back({Each, "it is in a usual place"});
}

std::string Search::multiarch(const Twine &Prefix) const {
  return (Prefix + "/lib/" + Host.getArchName() + "-linux-gnu").str();
}

std::string firstHolding(ArrayRef<std::string> Folders, StringRef File) {
  for (const std::string &Folder : Folders)
    if (sys::fs::exists(Folder + "/" + File))
      return Folder;
  return "";
}

Strings filesIn(const Twine &Folder) {
  Strings Paths;
  std::error_code Code;
  for (sys::fs::directory_iterator Entry(Folder, Code), End;
       !Code && Entry != End; Entry.increment(Code))
    Paths.push_back(Entry->path());
  return Paths;
}

Strings versionedIn(const Twine &Folder, StringRef Stem) {
  Strings Paths;
  for (const std::string &Path : filesIn(Folder))
    if (StringRef Name = sys::path::filename(Path);
        Name.consume_front(Stem) && !Name.empty() && isDigit(Name.front()))
      Paths.push_back(Path);
  sort(Paths,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) > 0; });
  return Paths;
}

unsigned numberDefinedIn(const Twine &Header, StringRef Macro) {
  FileBytes Files;
  unsigned Number = 0;
  expectedToOptional(Files.read(Header))
      .value_or("")
      .split(("#define " + Macro).str())
      .second.ltrim()
      .take_while(isDigit)
      .getAsInteger(10, Number);
  return Number;
}

VersionTuple versionOfLibrary(const Twine &Path) {
  SmallString<128> Real;
  std::ignore = sys::fs::real_path(Path, Real);
  StringRef Text = sys::path::filename(Real).split(".so.").second;
  unsigned Major = 0, Minor = 0;
  if (Text.consumeInteger(10, Major))
    return VersionTuple();
  Text.substr(1).consumeInteger(10, Minor);
  return VersionTuple(Major, Minor);
}

} // namespace offload

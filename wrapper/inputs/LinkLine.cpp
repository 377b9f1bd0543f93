#include "wrapper/inputs/LinkLine.h"
#include "support/files/Arguments.h"
#include "support/files/FileBytes.h"
#include "wrapper/inputs/LinkerScript.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace offload {

/// Options whose next argument may name an object that is not an input.
static constexpr StringLiteral NotInputs[] = {"R",
                                              "just-symbols",
                                              "Map",
                                              "soname",
                                              "h",
                                              "plugin",
                                              "rpath",
                                              "rpath-link",
                                              "out-implib",
                                              "dynamic-linker",
                                              "f",
                                              "F",
                                              "filter",
                                              "auxiliary",
                                              "audit",
                                              "exclude-libs",
                                              "m",
                                              "z",
                                              "e",
                                              "u",
                                              "y",
                                              "version-script",
                                              "dynamic-list",
                                              "dependency-file",
                                              "retain-symbols-file"};

/// Options that neither need nor define a symbol.
static constexpr StringLiteral Harmless =
    "m z h r s S E x X O0 O1 O2 O3 EL ( ) pie no-pie shared static Bstatic "
    "Bdynamic Bsymbolic Bsymbolic-functions dynamic-linker no-dynamic-linker "
    "hash-style build-id eh-frame-hdr rpath rpath-link soname sysroot "
    "as-needed no-as-needed push-state pop-state start-group end-group "
    "start-lib end-lib whole-archive no-whole-archive gc-sections "
    "no-gc-sections export-dynamic no-undefined enable-new-dtags "
    "disable-new-dtags dependency-file version-script exclude-libs Map "
    "fatal-warnings strip-all strip-debug compress-debug-sections gdb-index "
    "icf threads sort-common relax no-relax";

/// GNU ld looks here after every -L. The compiler names the other defaults.
static constexpr StringLiteral LinkerDefaultPaths[] = {"=/usr/local/lib64",
                                                       "=/usr/local/lib"};

namespace {

class LineReader {
public:
  LinkLine read(ArrayRef<std::string> Args);

private:
  void readSearchPaths(ArrayRef<std::string> Args);
  void readFlag(StringRef Name);
  void readInput(ArrayRef<std::string> &Args);
  void addLibrary(StringRef Name, const LinkFile &Mention);
  void addFile(StringRef Path, LinkFile Mention);
  void followScript(size_t Index, StringRef Text);
  std::string underSysroot(StringRef Path) const;
  std::optional<std::string> search(ArrayRef<std::string> Names) const;

  struct Mode {
    bool ArchivesOnly = false, Whole = false;
  };

  LinkLine Line;
  std::string Sysroot;
  /// --push-state and --pop-state make a stack of this.
  std::vector<Mode> Modes = {{}};
  bool Lazy = false, RawData = false;
  size_t Slot = 0;
  std::map<sys::fs::UniqueID, size_t> FirstMentions;
};

} // namespace

/// Takes "-X value", "-Xvalue", "--long value" or "--long=value" off \p Args.
static std::optional<StringRef> consumeOption(ArrayRef<std::string> &Args,
                                              StringRef Short, StringRef Long) {
  StringRef Arg = Args.front();
  if ((Arg == Long || (!Short.empty() && Arg == Short)) && Args.size() > 1) {
    StringRef Value = Args[1];
    Args = Args.drop_front(2);
    return Value;
  }
  if (!Arg.consume_front((Long + "=").str()) &&
      (Short.empty() || !Arg.consume_front(Short)))
    return std::nullopt;
  Args = Args.drop_front();
  return Arg;
}

std::string LineReader::underSysroot(StringRef Path) const {
  if (Path.consume_front("=") || Path.consume_front("$SYSROOT"))
    return Sysroot + Path.str();
  return Path.str();
}

/// Each -L applies to every -l, wherever it stands.
void LineReader::readSearchPaths(ArrayRef<std::string> Args) {
  while (!Args.empty()) {
    if (auto Path = consumeOption(Args, "-L", "--library-path"))
      Line.SearchPaths.push_back(Path->str());
    else if (auto Root = consumeOption(Args, "", "--sysroot"))
      Sysroot = *Root;
    else
      Args = Args.drop_front();
  }
  append_range(Line.SearchPaths, map_range(LinkerDefaultPaths, [](StringRef S) {
                 return S.str();
               }));
  for (std::string &Path : Line.SearchPaths)
    Path = underSysroot(Path);
}

std::optional<std::string>
LineReader::search(ArrayRef<std::string> Names) const {
  for (const std::string &Folder : Line.SearchPaths)
    for (const std::string &Name : Names)
      if (std::string Path = (Folder + "/").append(Name); sys::fs::exists(Path))
        return Path;
  return std::nullopt;
}

void LineReader::addLibrary(StringRef Name, const LinkFile &Mention) {
  Line.Libraries.push_back(Name.str());
  Strings Names = {("lib" + Name + ".so").str(), ("lib" + Name + ".a").str()};
  if (Name.consume_front(":"))
    Names = {Name.str()};
  else if (Modes.back().ArchivesOnly || Line.Relocatable)
    Names.erase(Names.begin());
  if (std::optional<std::string> Path = search(Names))
    addFile(*Path, Mention);
  else
    Line.Missing.push_back("-l" + Line.Libraries.back());
}

void LineReader::followScript(size_t Index, StringRef Text) {
  std::string Folder = sys::path::parent_path(Line.Files[Index].Path).str();
  LinkerScript Script = LinkerScript::read(Text);
  Line.IsOrdinary &= Script.OnlyNamesInputs;
  for (const auto &[Kind, Name, At, Length] : Script.Names) {
    LinkFile Mention{.Script = Index, .At = At, .Length = Length};
    std::string Named = underSysroot(Name);
    std::string Beside = sys::path::is_absolute(Name) ? Sysroot + Named
                         : Folder.empty()             ? Named
                                                      : Folder + "/" + Named;
    if (Kind == ScriptName::Folder)
      Line.SearchPaths.push_back(Named);
    else if (Kind == ScriptName::Library)
      addLibrary(Name, Mention);
    else if (sys::fs::exists(Beside))
      addFile(Beside, Mention);
    else
      addFile(sys::fs::exists(Named) ? Named : search({Named}).value_or(Named),
              Mention);
  }
}

void LineReader::addFile(StringRef Path, LinkFile Mention) {
  if (RawData)
    return;
  size_t Index = Line.Files.size();
  Mention.Path = Path;
  Mention.Lazy = Lazy;
  Mention.Whole = Modes.back().Whole;
  Mention.Slot = Slot;
  Mention.First = Index;
  sys::fs::file_status Status;
  bool Exists = !sys::fs::status(Path, Status) && is_regular_file(Status);
  if (Exists)
    Mention.First =
        FirstMentions.try_emplace(Status.getUniqueID(), Index).first->second;
  Line.Files.push_back(Mention);
  if (!Exists)
    Line.Missing.push_back(Mention.Path);
  if (!Exists || Mention.First != Index)
    return;
  // What the linker does not recognize, it reads as a script.
  FileBytes Files;
  std::optional<StringRef> Bytes = expectedToOptional(Files.read(Path));
  if (Bytes && identify_magic(*Bytes) == file_magic::unknown)
    followScript(Index, *Bytes);
}

void LineReader::readFlag(StringRef Name) {
  if (is_contained({"Bstatic", "dn", "non_shared", "static"}, Name))
    Modes.back().ArchivesOnly = true;
  else if (is_contained({"Bdynamic", "dy", "call_shared"}, Name))
    Modes.back().ArchivesOnly = false;
  else if (Name == "whole-archive" || Name == "no-whole-archive")
    Modes.back().Whole = Name == "whole-archive";
  else if (Name == "push-state")
    Modes.push_back(Modes.back());
  else if (Name == "pop-state" && Modes.size() > 1)
    Modes.pop_back();
  else if (Name == "start-lib" || Name == "end-lib")
    Lazy = Name == "start-lib";
}

/// Takes one input or option off \p Args.
void LineReader::readInput(ArrayRef<std::string> &Args) {
  size_t At = Line.Args.size() - Args.size();
  auto Mention = [&] {
    return LinkFile{.At = At, .Length = Line.Args.size() - Args.size() - At};
  };
  if (!Lazy)
    Slot = At;
  StringRef Arg = Args.front(), Name = Arg.ltrim('-');
  auto IfExactly = [&](StringRef Short) { return Arg == Short ? Short : ""; };
  if (!Arg.starts_with("-")) {
    Args = Args.drop_front();
    addFile(underSysroot(Arg), Mention());
  } else if (auto Library = consumeOption(Args, "-l", "--library")) {
    addLibrary(*Library, Mention());
  } else if (auto Script = consumeOption(Args, "-T", "--script")) {
    LinkFile Main = Mention();
    Main.IsMainScript = true;
    Line.IsOrdinary = false;
    // -Ttext and its like name no file.
    if (auto Path =
            sys::fs::exists(*Script) ? Script->str() : search({Script->str()}))
      addFile(*Path, Main);
  } else if (auto Output = consumeOption(Args, IfExactly("-o"), "--output")) {
    Line.Output = *Output;
  } else if (auto Format = consumeOption(Args, IfExactly("-b"), "--format")) {
    RawData = *Format == "binary";
    Line.IsOrdinary = false;
  } else if (!consumeOption(Args, "-L", "--library-path")) {
    readFlag(Name);
    Line.IsOrdinary &=
        is_contained(split(Harmless, ' '), Name.split('=').first);
    Args = Args.drop_front(
        is_contained(NotInputs, Name) && Args.size() > 1 ? 2 : 1);
  }
}

LinkLine LineReader::read(ArrayRef<std::string> Args) {
  Line.Args = Args;
  readSearchPaths(Args);
  for (StringRef Arg : Args) {
    Line.Shared |= is_contained({"-shared", "--shared", "-Bshareable"}, Arg);
    Line.Static |= Arg == "-static";
    Line.Relocatable |= is_contained({"-r", "-i", "-Ur", "--relocatable"}, Arg);
    if (is_contained({"allow-multiple-definition",
                      "no-allow-multiple-definition", "muldefs", "zmuldefs"},
                     Arg.ltrim('-')))
      Line.AllowsDuplicates = !Arg.contains("no-");
  }
  while (!Args.empty())
    readInput(Args);
  Line.IsOrdinary &= Line.Missing.empty();
  return std::move(Line);
}

Expected<LinkLine> LinkLine::parse(ArrayRef<std::string> Args) {
  Expected<Strings> Expanded = expandResponseFiles(Args);
  if (!Expanded)
    return Expanded.takeError();
  return LineReader().read(*Expanded);
}

bool LinkLine::names(StringRef Stem) const {
  auto Matches = [&](StringRef Name) {
    return Name.consume_front(Stem) &&
           (Name.empty() || Name.starts_with(".") || Name.starts_with("_"));
  };
  auto MatchesFile = [&](StringRef Name) {
    return Name.consume_front("lib") && Matches(Name);
  };
  return any_of(Libraries,
                [&](StringRef Name) {
                  return Name.consume_front(":") ? MatchesFile(Name)
                                                 : Matches(Name);
                }) ||
         any_of(Files, [&](const LinkFile &File) {
           return MatchesFile(sys::path::filename(File.Path));
         });
}

} // namespace offload

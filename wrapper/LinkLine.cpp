#include "wrapper/LinkLine.h"
#include "bundler/FileBytes.h"
#include "wrapper/ResponseFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

/// Options whose next argument may name an object that is not an input.
static constexpr StringLiteral NotInputs[] = {"o",
                                              "output",
                                              "R",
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
                                              "T",
                                              "dynamic-list",
                                              "dependency-file",
                                              "retain-symbols-file"};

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
  void addLibrary(StringRef Name);
  void addFile(StringRef Path);
  void followScript(StringRef Path, StringRef Text);
  std::string underSysroot(StringRef Path) const;
  std::optional<std::string> search(ArrayRef<std::string> Names) const;

  LinkLine Line;
  std::string Sysroot;
  /// --push-state and --pop-state make a stack of this.
  std::vector<bool> ArchivesOnly = {false};
  bool Lazy = false, RawData = false;
  StringSet<> Scripts;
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

void LineReader::addLibrary(StringRef Name) {
  Line.Libraries.push_back(Name.str());
  Strings Names = {("lib" + Name + ".so").str(), ("lib" + Name + ".a").str()};
  if (Name.consume_front(":"))
    Names = {Name.str()};
  else if (ArchivesOnly.back() || Line.Relocatable)
    Names.erase(Names.begin());
  if (std::optional<std::string> Path = search(Names))
    addFile(*Path);
}

/// Adds what the script's INPUT and GROUP commands name.
void LineReader::followScript(StringRef Path, StringRef Text) {
  unsigned Depth = 0;
  while (!(Text = Text.ltrim(" \t\r\n,;")).empty()) {
    if (Text.consume_front("/*")) {
      Text = Text.split("*/").second;
      continue;
    }
    StringRef Word;
    if (Text.consume_front("\"")) {
      std::tie(Word, Text) = Text.split('"');
    } else {
      Word = Text.take_front(
          std::max<size_t>(1, Text.find_first_of(" \t\r\n,;()")));
      Text = Text.drop_front(Word.size());
    }

    if (Depth == 0) {
      Text = Text.ltrim();
      if ((Word == "INPUT" || Word == "GROUP") && Text.consume_front("("))
        Depth = 1;
    } else if (Word == "(" || Word == ")") {
      Word == "(" ? ++Depth : --Depth;
    } else if (Word.consume_front("-l")) {
      addLibrary(Word);
    } else if (Word != "AS_NEEDED") {
      std::string Named = underSysroot(Word);
      std::string Beside =
          sys::path::is_absolute(Word)
              ? Sysroot + Named
              : (sys::path::parent_path(Path) + "/" + Word).str();
      if (sys::fs::exists(Beside))
        addFile(Beside);
      else
        addFile(sys::fs::exists(Named) ? Named
                                       : search({Named}).value_or(Named));
    }
  }
}

void LineReader::addFile(StringRef Path) {
  if (RawData)
    return;
  Line.Files.push_back({Path.str(), Lazy});
  if (!sys::fs::is_regular_file(Path))
    return;
  // What the linker does not recognize, it reads as a script.
  FileBytes Files;
  std::optional<StringRef> Bytes = expectedToOptional(Files.read(Path));
  if (Bytes && identify_magic(*Bytes) == file_magic::unknown &&
      Scripts.insert(Path).second)
    followScript(Path, *Bytes);
}

void LineReader::readFlag(StringRef Name) {
  if (is_contained({"Bstatic", "dn", "non_shared", "static"}, Name))
    ArchivesOnly.back() = true;
  else if (is_contained({"Bdynamic", "dy", "call_shared"}, Name))
    ArchivesOnly.back() = false;
  else if (Name == "push-state")
    ArchivesOnly.push_back(ArchivesOnly.back());
  else if (Name == "pop-state" && ArchivesOnly.size() > 1)
    ArchivesOnly.pop_back();
  else if (Name == "start-lib" || Name == "end-lib")
    Lazy = Name == "start-lib";
}

LinkLine LineReader::read(ArrayRef<std::string> Args) {
  readSearchPaths(Args);
  Line.Static = is_contained(Args, "-static");
  Line.Relocatable = any_of(Args, [](StringRef Arg) {
    return is_contained({"-r", "-i", "-Ur", "--relocatable"}, Arg);
  });
  while (!Args.empty()) {
    StringRef Arg = Args.front(), Name = Arg.ltrim('-');
    if (!Arg.starts_with("-")) {
      addFile(underSysroot(Arg));
      Args = Args.drop_front();
    } else if (auto Library = consumeOption(Args, "-l", "--library")) {
      addLibrary(*Library);
    } else if (auto Format =
                   consumeOption(Args, Arg == "-b" ? "-b" : "", "--format")) {
      RawData = *Format == "binary";
    } else if (!consumeOption(Args, "-L", "--library-path")) {
      readFlag(Name);
      Args = Args.drop_front(
          is_contained(NotInputs, Name) && Args.size() > 1 ? 2 : 1);
    }
  }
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

Strings::iterator objectSlot(Strings &Command) {
  auto Output = find(Command, "-o");
  return Command.end() - Output >= 2 ? Output + 2 : Command.begin() + 1;
}

} // namespace offload

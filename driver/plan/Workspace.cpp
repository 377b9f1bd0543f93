#include "driver/plan/Workspace.h"
#include "support/files/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace offload {

Workspace::Workspace(const CommandLine &Line) : Line(Line) {
  SmallString<128> Path;
  bool Runs = Line.Print == PlanFormat::None;
  if (Runs)
    sys::fs::createUniquePath("offload-clang-%%%%%%%%%%%%", Path,
                              /*MakeAbsolute=*/Line.Launcher.empty());
  // NVIDIA's tools have no way to take a path with a double quote.
  if (Runs && Line.Launcher.empty()) {
    Folder = Path.str().contains('"')
                 ? "/tmp/" + sys::path::filename(Path).str()
                 : Path.str().str();
    return;
  }
  // The files go beside the output, where a launcher's machines see them. A
  // printed plan is the same every time, which others could make use of in a
  // shared temporary folder.
  StringRef Output = Line.Args.getLastArgValue(
      opt::OPT_o,
      sys::path::filename(Line.Args.getLastArgValue(opt::OPT_INPUT)));
  if (Output.starts_with("/dev/"))
    Output = sys::path::filename(Output);
  std::string Name =
      Runs ? Path.str().str()
           : "offload-clang-" + plainFileName(sys::path::filename(Output));
  Path = sys::path::parent_path(Output);
  // Nor can lld write below a percent sign.
  if (Path.find_first_of("\"%") != StringRef::npos)
    Path.clear();
  sys::path::append(Path, "." + Name);
  Folder = (Path.starts_with("-") ? "./" + Path : Twine(Path)).str();
}

std::string Workspace::temporary(const Twine &Name) {
  std::string Plain = plainFileName(Name.str()), Unique = Plain;
  for (unsigned Copy = 2; !Names.insert(Unique).second; ++Copy)
    Unique = utostr(Copy) + "-" + Plain;
  return Folder + "/" + Unique;
}

std::string Workspace::intermediate(StringRef Output, const Twine &Name) {
  const llvm::opt::Arg *Keep = Line.Args.getLastArg(opt::OPT_save_temps_EQ);
  if (!Keep)
    return temporary(Name);
  SmallString<128> Path;
  if (StringRef(Keep->getValue()) == "obj" && !Output.starts_with("/dev/"))
    Path = sys::path::parent_path(Output);
  sys::path::append(Path,
                    plainFileName(sys::path::filename(Output).ltrim('-')) +
                        "-" + plainFileName(Name.str()));
  return Path.str().str();
}

std::vector<ClangCommand> Workspace::adopt(const ClangDriver &Clang) {
  std::vector<ClangCommand> Commands = Clang.commands();
  Strings Originals = Clang.temporaryFiles();
  if (Originals.empty())
    return Commands;

  // Clang's names end in a dash, six random digits and an extension.
  StringMap<std::string> Moves;
  std::set<size_t, std::greater<>> Lengths;
  for (StringRef Path : Originals) {
    Moves[Path] = temporary(sys::path::stem(Path).rsplit('-').first +
                            sys::path::extension(Path));
    Lengths.insert(Path.size());
  }

  StringRef Shared = sys::path::parent_path(Originals.front());
  auto MoveAt = [&](std::string &Text, size_t At) -> size_t {
    for (size_t Length : Lengths) {
      if (auto To = Moves.find(StringRef(Text).substr(At, Length));
          To != Moves.end()) {
        Text.replace(At, Length, To->second);
        return To->second.size();
      }
    }
    return 1;
  };
  for (ClangCommand &Each : Commands) {
    JobOutline &Work = Each.Work;
    for (std::string &Text :
         concat<std::string>(Each.Command, Work.Inputs, Work.Outputs))
      for (size_t At = 0; (At = Text.find(Shared, At)) != std::string::npos;)
        At += MoveAt(Text, At);
  }
  return Commands;
}

} // namespace offload

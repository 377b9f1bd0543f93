#include "driver/frontend/preamble/Stops.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/preamble/LeadingIncludes.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {
namespace {

class StopFinder {
public:
  explicit StopFinder(const clang::CompilerInvocation &Options);
  /// \p Step has the directives that came before this file since stop \p At.
  void walk(StringRef Path, StringRef Text, size_t At, PreambleStep Step);

  std::vector<PreambleStop> Stops;

private:
  std::string find(StringRef Header, StringRef Folder) const;
  void descend(const std::string &Header, size_t At, const PreambleStep &Step);

  const clang::LangOptions &Language;
  Strings QuotedFolders, AngledFolders;
  Strings Open;
  StringSet<> Seen;
  /// How many of the open headers a later include has led back to.
  size_t Reentered = 0;
};

} // namespace

std::string folderOf(StringRef Path) {
  StringRef Folder = sys::path::parent_path(Path);
  return Folder.empty() ? "." : Folder.str();
}

/// Empty unless it is an ordinary file.
static std::string pathIn(StringRef Folder, StringRef Header) {
  SmallString<128> Path(Folder);
  sys::path::append(Path, Header.drop_front().drop_back());
  return sys::fs::is_regular_file(Path) ? Path.str().str() : "";
}

static bool looksBeside(const LeadingDirective &Each, StringRef Folder) {
  if (Each.Header.starts_with('"') && Each.Header.size() > 1)
    return !pathIn(Folder, Each.Header).empty();
  return Each.Header.empty()
             ? Each.Text.contains("__has_include") && Each.Text.contains('"')
             : !Each.Header.starts_with('<');
}

StopFinder::StopFinder(const clang::CompilerInvocation &Options)
    : Language(Options.getLangOpts()) {
  const auto &Entries = Options.getHeaderSearchOpts().UserEntries;
  for (const auto &Each : Entries) {
    // Clang takes a folder that is given both ways for a system folder.
    if (any_of(Entries, [&](const auto &Other) {
          return Other.Path == Each.Path &&
                 Other.Group > clang::frontend::Angled;
        }))
      continue;
    (Each.Group == clang::frontend::Quoted ? QuotedFolders : AngledFolders)
        .push_back(Each.Path);
  }
  append_range(QuotedFolders, AngledFolders);
}

/// Empty unless it is one of the user's own headers.
std::string StopFinder::find(StringRef Header, StringRef Folder) const {
  bool IsQuoted = Header.starts_with('"');
  if (Header.size() < 3 || Header[1] == '/')
    return "";
  std::string Path = IsQuoted ? pathIn(Folder, Header) : "";
  for (StringRef Each : IsQuoted ? QuotedFolders : AngledFolders)
    if (Path.empty())
      Path = pathIn(Each, Header);
  return Path;
}

// NOLINTNEXTLINE(misc-no-recursion): MostOpenHeaders bounds it.
void StopFinder::descend(const std::string &Header, size_t At,
                         const PreambleStep &Step) {
  // What a header starts with counts most, so each level gets fewer stops.
  constexpr size_t MostStops = 256;
  if (const auto Again = llvm::find(Open, Header); Again != Open.end())
    Reentered = std::max<size_t>(Reentered, Open.end() - Again);
  if (Open.size() == MostOpenHeaders ||
      Stops.size() >= MostStops >> (Open.size() / 2) ||
      !Seen.insert(Header).second)
    return;
  auto Text = MemoryBuffer::getFileAsStream(Header);
  if (!Text || (*Text)->getBufferSize() >= LargestOpenHeader)
    return;
  Open.push_back(Header);
  walk(Header, (*Text)->getBuffer(), At, Step);
  Open.pop_back();
  Reentered -= Reentered > 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
void StopFinder::walk(StringRef Path, StringRef Text, size_t At,
                      PreambleStep Step) {
  Step.Folder = folderOf(Path);
  bool LooksBeside = false;
  for (const LeadingDirective &Each :
       leadingIncludes(Text, Language, !Open.empty()).Directives) {
    if (std::string Header =
            Each.isPlainInclude() ? find(Each.Header, Step.Folder) : "";
        !Header.empty()) {
      Stops[At].Next.push_back(Header);
      descend(Header, At, Step);
    }
    // A preamble cannot both have read a header, and stop in it.
    if (Reentered)
      return;
    Step.Directives.emplace_back(Each.Text);
    LooksBeside |= looksBeside(Each, Step.Folder);
    if (!Each.EndsStep)
      continue;
    size_t Line = Text.take_front(Each.Text.begin() - Text.begin()).count('\n');
    Stops.push_back({At, Step,
                     digestOfFields(Stops[At].Name, Step.Directives,
                                    LooksBeside ? Step.Folder : ""),
                     (Path + ":" + Twine(Line + 1)).str(), Open});
    At = Stops.size() - 1;
    Step.Directives.clear();
    LooksBeside = false;
  }
}

Attempt<std::vector<PreambleStop>> preambleStops(ArrayRef<std::string> Args,
                                                 bool NamesFolder) {
  std::unique_ptr<clang::CompilerInvocation> Options = parseOptions(Args);
  if (!Options)
    return decline("its options are wrong");
  StringRef Source = Options->getFrontendOpts().Inputs.front().getFile();
  // A copy, since the source may be saved while it is read.
  auto Text = MemoryBuffer::getFileAsStream(Source);
  if (!Text)
    return decline(Text.getError().message());

  StopFinder Finder(*Options);
  PreambleStop &First = Finder.Stops.emplace_back();
  if (NamesFolder)
    First.Step.Folder = Source.take_front(Source.rfind('/') + 1);
  // Debug information splits a full path where it leaves the current folder's.
  First.Name = digestOf(NamesFolder && Source.starts_with('/')
                            ? Source.take_front(Source.find('/', 1))
                            : "");
  Finder.walk(Source, (*Text)->getBuffer(), 0, {});
  return std::move(Finder.Stops);
}

} // namespace offload

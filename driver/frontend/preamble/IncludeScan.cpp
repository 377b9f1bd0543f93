#include "driver/frontend/preamble/IncludeScan.h"
#include "driver/frontend/preamble/LeadingIncludes.h"
#include "driver/frontend/preamble/Stops.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

namespace scanned = clang::dependency_directives_scan;

IncludeScan::IncludeScan(const clang::CompilerInvocation &Options)
    : Options(Options) {
  for (const auto &Each : Options.getHeaderSearchOpts().UserEntries)
    Folders.emplace(Each.Group, Each.Path);
}

/// Null if it is not an ordinary file that can be read.
const ScannedFile *IncludeScan::load(StringRef Path, bool IsSystem) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return nullptr;
  auto [Entry, IsNew] = Files.try_emplace(Status.getUniqueID());
  ScannedFile &File = Entry->second;
  if (!IsNew)
    return File.Buffer ? &File : nullptr;
  // A copy, since the file may be saved while it is read.
  auto Read = MemoryBuffer::getFileAsStream(Path);
  if (!Read)
    return nullptr;
  File.Buffer = std::move(*Read);
  File.IsSystem = IsSystem;
  Pending.emplace_back(Path, &File);
  return &File;
}

static bool spellsHeader(StringRef Operand) {
  return Operand.size() > 2 &&
         (Operand.front() == '"' || Operand.front() == '<');
}

FoundHeader IncludeScan::search(StringRef Spelling, StringRef Includer,
                                bool IsInSystem) {
  if (!spellsHeader(Spelling))
    return {};
  StringRef Name = Spelling.drop_front().drop_back();
  auto In = [&](StringRef Folder, bool IsSystem) {
    SmallString<128> Path(sys::path::is_absolute(Name) ? "" : Folder);
    sys::path::append(Path, Name);
    return FoundHeader{Name.str(), Path.str().str(), load(Path, IsSystem)};
  };
  bool IsQuoted = Spelling.starts_with('"');
  FoundHeader Found;
  if (IsQuoted)
    Found = In(folderOf(Includer), IsInSystem);
  for (auto [Group, Folder] : Folders)
    if (!Found.File && (IsQuoted || Group != clang::frontend::Quoted))
      Found = In(Folder, Group > clang::frontend::Angled);
  return Found;
}

/// How \p Each changes the number of open conditions.
static int nestingOf(const scanned::Directive &Each) {
  return Each.Kind == scanned::pp_endif
             ? -1
             : is_contained(
                   {scanned::pp_if, scanned::pp_ifdef, scanned::pp_ifndef},
                   Each.Kind);
}

/// Whether the first condition tests the macro that it goes on to define, and
/// lasts until the end.
static bool areGuarded(StringRef Text, ArrayRef<scanned::Directive> All) {
  auto Word = [&](const scanned::Token &Each) {
    return Text.substr(Each.Offset, Each.Length);
  };
  if (All.size() < 3 || All[1].Kind != scanned::pp_define ||
      All[1].Tokens.size() < 3)
    return false;
  std::string Test, Name = Word(All[1].Tokens[2]).str();
  for (const scanned::Token &Each : All[0].Tokens)
    Test += Word(Each).trim();
  if (!is_contained(
          {"#ifndef" + Name, "#if!defined" + Name, "#if!defined(" + Name + ")"},
          Test))
    return false;
  int Depth = 0;
  const auto *End = find_if(All, [&](const scanned::Directive &Each) {
    return !(Depth += nestingOf(Each));
  });
  return All.end() - End == 2 && End[1].Kind == scanned::pp_eof;
}

void IncludeScan::scan(StringRef Path, ScannedFile &File) {
  SmallVector<scanned::Token> Tokens;
  SmallVector<scanned::Directive> Directives;
  if (clang::scanSourceForDependencyDirectives(File.text(), Tokens,
                                               Directives)) {
    File.HasHiddenInclude = true;
    return;
  }
  // That scanner does not tell of code before the first directive.
  File.IsIncludedOnce =
      areGuarded(File.text(), Directives) &&
      !leadingIncludes(File.text(), Options.getLangOpts(), /*IsHeader=*/false)
           .Directives.empty();
  int Depth = -int{File.IsIncludedOnce};
  for (const scanned::Directive &Each : Directives) {
    Depth += nestingOf(Each);
    File.IsIncludedOnce |= Each.Kind == scanned::pp_pragma_once && Depth == 0;
    if (Each.Tokens.size() < 3)
      continue;
    StringRef Operand =
        File.text().substr(Each.Tokens[2].Offset, Each.Tokens[2].Length);
    if (Each.Kind == scanned::pp_define || Each.Kind == scanned::pp_undef) {
      File.Macros.push_back(Operand);
    } else if (Each.Kind == scanned::pp_include && spellsHeader(Operand)) {
      File.Includes.push_back(search(Operand, Path, File.IsSystem).File);
      if (Depth == 0)
        File.PlainIncludes.push_back(File.Includes.back());
    } else {
      File.HasHiddenInclude |= is_contained(
          {scanned::pp_include, scanned::pp_include_next}, Each.Kind);
    }
  }
}

void IncludeScan::scanPending() {
  for (; !Pending.empty(); Pending.pop_front())
    scan(Pending.front().first, *Pending.front().second);
}

FoundHeader IncludeScan::open(StringRef Path) {
  FoundHeader Found{"", Path.str(), load(Path, /*IsSystem=*/false)};
  scanPending();
  return Found;
}

FoundHeader IncludeScan::find(StringRef Spelling, StringRef Includer) {
  FoundHeader Found = search(Spelling, Includer, /*IsInSystem=*/false);
  scanPending();
  return Found;
}

} // namespace offload

#include "driver/frontend/preamble/FirstHeader.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/preamble/IncludeScan.h"
#include "driver/frontend/preamble/LeadingIncludes.h"
#include "driver/frontend/preamble/Stops.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace offload {

namespace {

using ScannedFiles = DenseSet<const ScannedFile *>;

class FirstHeaderFinder {
public:
  explicit FirstHeaderFinder(const clang::CompilerInvocation &Options);
  std::string pick(StringRef Source);

private:
  FoundHeader findForOption(StringRef Name) {
    return Scan.find('"' + Name.str() + '"', "");
  }
  std::string nameForOption(const FoundHeader &Header);
  ScannedFiles closureOf(
      ArrayRef<const ScannedFile *> Tops,
      decltype(&ScannedFile::Includes) Edges = &ScannedFile::Includes) const;
  uint64_t sizeOf(const ScannedFile *Top) const;
  FoundHeader enterLargestInclude(const FoundHeader &Outer, bool IsHeader,
                                  uint64_t LeastSize);
  bool mayUseEarlierMacro(const ScannedFile *Header) const;

  const clang::LangOptions &Language;
  IncludeScan Scan;
  /// What the options include, which comes first anyway.
  ScannedFiles Implicit;
  /// What comes before the header that was entered last.
  SmallVector<const ScannedFile *> EarlierFiles;
  StringSet<> EarlierMacros;
  bool IsFirst = true, FollowsHiddenInclude = false;
};

} // namespace

FirstHeaderFinder::FirstHeaderFinder(const clang::CompilerInvocation &Options)
    : Language(Options.getLangOpts()), Scan(Options) {
  for (const std::string &Each : Options.getPreprocessorOpts().Includes)
    Implicit.insert_range(closureOf(findForOption(Each).File));
}

/// Empty if -include cannot name it. A system header is one only if the search
/// path leads to it, and Clang pastes the name between quotes.
std::string FirstHeaderFinder::nameForOption(const FoundHeader &Header) {
  StringRef Name = findForOption(Header.Name).Path == Header.Path ? Header.Name
                   : Header.File->IsSystem                        ? StringRef()
                                                                  : Header.Path;
  return Name.contains("??") || Name.find_first_of("\"\r\n") != StringRef::npos
             ? ""
             : Name.str();
}

/// Without what is implicit.
ScannedFiles
FirstHeaderFinder::closureOf(ArrayRef<const ScannedFile *> Tops,
                             decltype(&ScannedFile::Includes) Edges) const {
  ScannedFiles All;
  for (SmallVector<const ScannedFile *> Next(Tops); !Next.empty();)
    if (const ScannedFile *Each = Next.pop_back_val();
        Each && !Implicit.contains(Each) && All.insert(Each).second)
      append_range(Next, Each->*Edges);
  return All;
}

uint64_t FirstHeaderFinder::sizeOf(const ScannedFile *Top) const {
  uint64_t Bytes = 0;
  for (const ScannedFile *Each : closureOf(Top))
    Bytes += Each->text().size();
  return Bytes;
}

/// Nearly all of \p Bytes.
static uint64_t mostOf(uint64_t Bytes) { return Bytes * 9 / 10; }

/// Finds the first header that \p Outer always includes at its top, and that is
/// about as large as any of those. It notes what comes before that.
FoundHeader FirstHeaderFinder::enterLargestInclude(const FoundHeader &Outer,
                                                   bool IsHeader,
                                                   uint64_t LeastSize) {
  LeadingIncludes Top = leadingIncludes(Outer.File->text(), Language, IsHeader);
  std::vector<FoundHeader> Headers;
  std::vector<uint64_t> Sizes;
  for (const LeadingDirective &Each : Top.Directives) {
    Headers.push_back(Scan.find(Each.Header, Outer.Path));
    Sizes.push_back(Each.isPlainInclude() ? sizeOf(Headers.back().File) : 0);
    LeastSize = std::max(LeastSize, mostOf(Sizes.back()));
  }
  EarlierMacros.insert(Top.Guard);
  for (auto [Each, Header, Size] : zip(Top.Directives, Headers, Sizes)) {
    if (Size > LeastSize)
      return Header;
    IsFirst = false;
    FollowsHiddenInclude |= !Each.Header.empty() && Header.Name.empty();
    EarlierFiles.push_back(Header.File);
    EarlierMacros.insert(Each.Macro);
  }
  return {};
}

static bool mentionsAny(StringRef Text, const StringSet<> &Names) {
  auto IsInName = [](char C) { return clang::isAsciiIdentifierContinue(C); };
  while (!(Text = Text.drop_until(IsInName)).empty()) {
    StringRef Name = Text.take_while(IsInName);
    if (Names.contains(Name))
      return true;
    Text = Text.drop_front(Name.size());
  }
  return false;
}

/// As a header does that a setting configures. The macros of system headers do
/// not count, since those are written to be included in any order.
bool FirstHeaderFinder::mayUseEarlierMacro(const ScannedFile *Header) const {
  if (FollowsHiddenInclude)
    return true;
  ScannedFiles Earlier = closureOf(EarlierFiles),
               MovedAlong = closureOf(Header, &ScannedFile::PlainIncludes);
  StringSet<> Macros = EarlierMacros;
  for (const ScannedFile *Each : Earlier) {
    if (Each->IsSystem || MovedAlong.contains(Each))
      continue;
    if (Each->HasHiddenInclude)
      return true;
    Macros.insert_range(Each->Macros);
  }
  Macros.erase("");
  return !Macros.empty() &&
         any_of(closureOf(Header), [&](const ScannedFile *Each) {
           return (Each->HasHiddenInclude && !Each->IsSystem) ||
                  mentionsAny(Each->text(), Macros);
         });
}

std::string FirstHeaderFinder::pick(StringRef Source) {
  // Less would not repay a preamble.
  constexpr uint64_t LeastSize = 64 << 10;
  FoundHeader Header = Scan.open(Source);
  if (Header.File)
    Header = enterLargestInclude(Header, /*IsHeader=*/false, LeastSize);
  std::string Picked;
  // A user's header that adds little to one of its includes, as a source's own
  // does, is likely to have fewer users than that.
  for (unsigned Depth = 0; Header.File; ++Depth) {
    if (!IsFirst && Header.File->IsIncludedOnce &&
        !mayUseEarlierMacro(Header.File))
      Picked = nameForOption(Header);
    if (Header.File->IsSystem || Depth == MostOpenHeaders)
      break;
    Header = enterLargestInclude(Header, /*IsHeader=*/true,
                                 mostOf(sizeOf(Header.File)));
  }
  return Picked;
}

std::string headerToIncludeFirst(ArrayRef<std::string> Args) {
  std::unique_ptr<clang::CompilerInvocation> Options = parseOptions(Args);
  if (!Options || !Options->getFileSystemOpts().WorkingDir.empty())
    return "";
  return FirstHeaderFinder(*Options).pick(
      Options->getFrontendOpts().Inputs.front().getFile());
}

} // namespace offload

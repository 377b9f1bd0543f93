#include "driver/frontend/internals/SearchPathSwap.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offload {

Searches searchesOf(const CompilerInstance &Compiler) {
  const HeaderSearch &Search = Compiler.getPreprocessor().getHeaderSearchInfo();
  Searches Made;
  for (StringRef Name : Search.LookupFileCache.keys())
    Made.Names.emplace_back(Name);
  for (auto [Folder, IsUsed] :
       llvm::zip(Search.SearchDirs, Search.SearchDirsUsage))
    if (IsUsed)
      Made.Folders.emplace_back(Folder.getName());
  return Made;
}

/// The part that it plays in a search.
static auto roleOf(const HeaderSearch &Search, size_t Index) {
  const DirectoryLookup &Folder = Search.SearchDirs[Index];
  return std::tuple(Folder.getName(), Folder.getLookupType(),
                    Folder.getDirCharacteristic(), Index < Search.AngledDirIdx);
}

Attempt<> swapSearchPath(CompilerInstance &Compiler,
                         const HeaderSearchOptions &New) {
  HeaderSearchOptions &Options = Compiler.getHeaderSearchOpts();
  if (llvm::equal(Options.UserEntries, New.UserEntries,
                  [](const auto &A, const auto &B) {
                    return A.Path == B.Path && A.Group == B.Group;
                  }))
    return Success();
  if (Options.Verbose ||
      llvm::is_contained(Compiler.getDiagnosticOpts().Remarks,
                         "search-path-usage"))
    return decline("its options report on the include folders");

  HeaderSearch &Search = Compiler.getPreprocessor().getHeaderSearchInfo();
  std::vector<decltype(roleOf(Search, 0))> Before, Used;
  for (size_t Index = 0; Index < Search.SearchDirs.size(); ++Index) {
    Before.push_back(roleOf(Search, Index));
    if (Search.SearchDirsUsage[Index])
      Used.push_back(Before.back());
  }
  unsigned Warnings = Compiler.getDiagnostics().getNumWarnings();
  Options.UserEntries = New.UserEntries;
  // As in CompilerInstance::createPreprocessor.
  const llvm::Triple &Own = Compiler.getTarget().getTriple();
  ApplyHeaderSearchOptions(Search, Options, Compiler.getLangOpts(),
                           Own.getOS() == llvm::Triple::CUDA &&
                                   Compiler.getAuxTarget()
                               ? Compiler.getAuxTarget()->getTriple()
                               : Own);
  if (Warnings != Compiler.getDiagnostics().getNumWarnings())
    return decline("Clang warns of its include folders");

  // The folders that both have keep their order. Those that have gone were not
  // used, and the new ones have none of the names.
  auto Next = Before.begin();
  size_t Kept = 0;
  for (size_t Index = 0; Index < Search.SearchDirs.size(); ++Index) {
    auto Role = roleOf(Search, Index);
    if (auto Old = std::find(Next, Before.end(), Role); Old != Before.end()) {
      Next = Old + 1;
      Search.SearchDirsUsage[Index] = llvm::is_contained(Used, Role);
      Kept += Search.SearchDirsUsage[Index];
      continue;
    }
    const DirectoryLookup &Folder = Search.SearchDirs[Index];
    for (StringRef Name : Search.LookupFileCache.keys()) {
      SmallString<256> Path(Folder.getName());
      llvm::sys::path::append(Path, Name);
      if (!Folder.isNormalDir() ||
          Compiler.getFileManager().getOptionalFileRef(Path))
        return decline("its headers would find '" + Path + "'");
    }
  }
  if (Kept != Used.size())
    return decline("its headers come from other include folders");
  // Each says at which folder a search ended.
  for (auto &Each : Search.LookupFileCache)
    Each.second = {};
  return Success();
}

} // namespace offload

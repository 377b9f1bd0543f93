#include "driver/toolchain/HostMacros.h"
#include "support/files/Arguments.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

using namespace llvm;

namespace offload {

/// A function-like macro's name has its parameters.
using Macros = std::map<std::string, std::string>;

/// What Clang itself defines for \p Pass. Empty if the pass will fail.
static Macros predefinedIn(const ClangCommand &Pass) {
  clang::IgnoringDiagConsumer Silence;
  clang::CompilerInstance Compiler;
  Compiler.createVirtualFileSystem(vfs::getRealFileSystem());
  Compiler.createDiagnostics(&Silence, /*ShouldOwnClient=*/false);
  if (!clang::CompilerInvocation::CreateFromArgs(
          Compiler.getInvocation(),
          pointersTo(ArrayRef(Pass.Command).drop_front(2)),
          Compiler.getDiagnostics()))
    return {};
  // None of these may open a file.
  Compiler.getPreprocessorOpts() = {};
  Compiler.getDependencyOutputOpts() = {};
  Compiler.getHeaderSearchOpts() = clang::HeaderSearchOptions();
  if (!Compiler.createTarget())
    return {};
  Compiler.createFileManager();
  Compiler.createSourceManager();
  Compiler.createPreprocessor(clang::TU_Complete);

  Macros Found;
  for (StringRef Each : split(Compiler.getPreprocessor().getPredefines(), '\n'))
    if (Each.consume_front("#define ") && !Each.starts_with("__CUDA"))
      Found[Each.split(' ').first.str()] = Each.split(' ').second;
  return Found;
}

static Strings optionsToTurn(const Macros &From, const Macros &To) {
  Strings Words;
  for (const auto &[Name, Value] : From)
    if (auto Wanted = To.find(Name);
        Wanted == To.end() || Wanted->second != Value)
      append_values(Words, "-U", StringRef(Name).split('(').first.str());
  for (const auto &[Name, Value] : To)
    if (auto Had = From.find(Name); Had == From.end() || Had->second != Value)
      append_values(Words, "-D", Name + "=" + Value);
  return Words;
}

void shareHostMacros(MutableArrayRef<ClangCommand> Passes) {
  auto Parses = [](bool OnDevice) {
    return [=](const ClangCommand &Each) {
      const std::string *Language = Each.valueOf("-x");
      return Each.Work.Kind == JobKind::Compile && Language &&
             *Language == "cuda" && Each.onDevice() == OnDevice;
    };
  };
  auto *Host = find_if(Passes, Parses(false));
  auto *Device = find_if(Passes, Parses(true));
  if (Host == Passes.end() || Device == Passes.end())
    return;
  Macros Theirs = predefinedIn(*Host), Own = predefinedIn(*Device);
  if (Theirs.empty() || Own.empty())
    return;
  // They go before the user's -D and -U.
  Strings Words = optionsToTurn(Own, Theirs);
  for (ClangCommand &Pass : make_filter_range(Passes, Parses(true)))
    Pass.Command.insert(Pass.Command.begin() + 2, Words.begin(), Words.end());
}

} // namespace offload

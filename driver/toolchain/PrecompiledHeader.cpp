#include "driver/toolchain/PrecompiledHeader.h"
#include "driver/toolchain/Installation.h"
#include "runtime-glue/SdkRecord.h"
#include "clang/Basic/FileManager.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ModuleCache.h"
#include "clang/Serialization/PCHContainerOperations.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {
namespace {

struct Listener : clang::ASTReaderListener {
  bool ReadPreprocessorOptions(const clang::PreprocessorOptions &Given,
                               StringRef, bool, bool, std::string &) override {
    Options = Given;
    return false;
  }
  bool needsInputFileVisitation() override { return true; }
  bool needsSystemInputFileVisitation() override { return true; }
  bool visitInputFileAsRequested(StringRef, StringRef Path, bool, bool, time_t,
                                 bool) override {
    Files.emplace_back(Path);
    return true;
  }

  /// The file that \p Name meant in the folder where the header was compiled.
  std::string find(StringRef Name) const {
    std::string End = ("/" + sys::path::remove_leading_dotslash(Name)).str();
    auto At =
        find_if(Files, [&](StringRef Path) { return Path.ends_with(End); });
    return At == Files.end() ? Name.str() : *At;
  }

  clang::PreprocessorOptions Options;
  Strings Files;
};

/// What a precompiled header was made from.
struct Origin {
  /// As in -DA=1 and -UA.
  Strings Macros;
  Strings MacroFiles, Headers;
  /// Of the headers, as its command named them.
  Strings Names;
};

} // namespace

static constexpr StringLiteral Flag = "-include-pch";

/// Each pass gets its own of these from the driver.
static bool isImplicit(StringRef Name) {
  return Name.starts_with("__clang_") || Name == ownHeader("hip_compat.h") ||
         Name == ownHeader("hip_ocml.h") ||
         is_contained({"__CUDA_ARCH_LIST__", "__AMDGCN_WAVEFRONT_SIZE",
                       "__GCC_HAVE_DWARF2_CFI_ASM", SdkMacro.data()},
                      Name.split('=').first);
}

static std::optional<Origin> originOf(std::string Path) {
  clang::FileManager Files({});
  clang::RawPCHContainerReader Format;
  clang::DiagnosticOptions Usual;
  clang::IgnoringDiagConsumer Silence;
  clang::DiagnosticsEngine Engine(clang::DiagnosticIDs::create(), Usual,
                                  &Silence, /*ShouldOwnClient=*/false);
  Origin Found;
  // One can be made on top of another.
  for (StringSet<> Seen; !Path.empty();) {
    Listener Read;
    if (!Seen.insert(Path).second || !sys::fs::is_regular_file(Path) ||
        clang::ASTReader::readASTFileControlBlock(
            Path, Files, *clang::createCrossProcessModuleCache(), Format,
            /*FindModuleFileExtensions=*/false, Read,
            /*ValidateDiagnosticOptions=*/false))
      return std::nullopt;
    Strings Headers = Read.Options.Includes;
    erase_if(Headers, isImplicit);
    append_range(Found.Names, Headers);
    for (std::string &Each : Headers)
      Each = Read.find(Each);
    Headers.push_back(
        clang::ASTReader::getOriginalSourceFile(Path, Files, Format, Engine));
    if (!sys::fs::is_regular_file(Headers.back()))
      return std::nullopt;
    Found.Headers.insert(Found.Headers.begin(), Headers.begin(), Headers.end());
    for (const auto &[Macro, IsUndefined] : reverse(Read.Options.Macros))
      if (!isImplicit(Macro))
        Found.Macros.insert(Found.Macros.begin(),
                            (IsUndefined ? "-U" : "-D") + Macro);
    for (StringRef Each : Read.Options.MacroIncludes)
      Found.MacroFiles.push_back(Read.find(Each));
    Path = Read.Options.ImplicitPCHInclude;
  }
  return Found;
}

static StringRef macroIn(StringRef Option) {
  return Option.drop_front(2).take_until(
      [](char C) { return C == '=' || C == '('; });
}

/// The last word of \p Options on each macro, with the value that -D implies.
static StringMap<std::string> lastWords(ArrayRef<std::string> Options) {
  StringMap<std::string> Last;
  for (const std::string &Each : Options)
    Last[macroIn(Each)] =
        Each + (Each[1] == 'D' && !StringRef(Each).contains('=') ? "=1" : "");
  return Last;
}

static Strings macrosOf(const ClangCommand &Pass) {
  Strings Options;
  for (auto [Option, Value] : zip(Pass.Command, drop_begin(Pass.Command)))
    if (Option == "-D" || Option == "-U")
      Options.push_back(Option + Value);
  return Options;
}

/// \p Given has the macros that any pass over the source is given.
static void replaceOption(Strings &Command, const Origin &From,
                          const StringMap<std::string> &Given) {
  Strings Added;
  for (const std::string &Each : From.Macros)
    if (!Given.contains(macroIn(Each)))
      append_values(Added, Each.substr(0, 2), Each.substr(2));
  for (const std::string &Each : From.MacroFiles)
    append_values(Added, "-imacros", Each);
  for (const std::string &Each : From.Headers)
    append_values(Added, "-include", Each);

  // As with Clang, it comes before the user's other headers, and those that it
  // holds are not read again.
  Strings Result;
  for (auto At = Command.begin(); At != Command.end(); ++At) {
    bool IsInclude = At + 1 != Command.end() &&
                     (*At == Flag || (*At == "-include" && !isImplicit(At[1])));
    if (IsInclude)
      append_range(Result, std::exchange(Added, {}));
    if (IsInclude && (*At == Flag || is_contained(From.Headers, At[1]) ||
                      is_contained(From.Names, At[1])))
      ++At;
    else
      Result.push_back(*At);
  }
  Command = std::move(Result);
}

Error includeOriginalHeaders(MutableArrayRef<ClangCommand> Passes) {
  Strings Macros;
  for (const ClangCommand &Pass : Passes)
    if (Pass.has(Flag))
      append_range(Macros, macrosOf(Pass));
  StringMap<std::string> Given = lastWords(Macros);
  for (ClangCommand &Pass : Passes) {
    // The last one counts.
    auto Last = std::find(Pass.Command.rbegin() + 1, Pass.Command.rend(), Flag);
    std::optional<Origin> From =
        Pass.OffloadKinds && Last != Pass.Command.rend() ? originOf(Last[-1])
                                                         : std::nullopt;
    if (!From)
      continue;
    StringMap<std::string> Then = lastWords(From->Macros);
    for (const auto &[Name, Now] : lastWords(macrosOf(Pass)))
      if (!Pass.onDevice() && Then.contains(Name) && Then[Name] != Now)
        return createStringError("the precompiled header '" + Last[-1] +
                                 "' was made with " + Then[Name] +
                                 ", and is used with " + Now);
    replaceOption(Pass.Command, *From, Given);
  }
  return Error::success();
}

} // namespace offload

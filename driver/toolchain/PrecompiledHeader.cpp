#include "driver/toolchain/PrecompiledHeader.h"
#include "driver/toolchain/Installation.h"
#include "clang/Basic/FileManager.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ModuleCache.h"
#include "clang/Serialization/PCHContainerOperations.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {
namespace {

/// What a precompiled header was made from.
struct Origin : clang::ASTReaderListener {
  bool ReadPreprocessorOptions(const clang::PreprocessorOptions &Given,
                               StringRef, bool, bool, std::string &) override {
    Options = Given;
    return false;
  }

  clang::PreprocessorOptions Options;
  std::string Header;
};

} // namespace

static std::optional<Origin> originOf(const std::string &Path) {
  clang::FileManager Files({});
  clang::RawPCHContainerReader Format;
  clang::DiagnosticOptions Usual;
  clang::IgnoringDiagConsumer Silence;
  clang::DiagnosticsEngine Engine(clang::DiagnosticIDs::create(), Usual,
                                  &Silence, /*ShouldOwnClient=*/false);
  Origin Found;
  if (!sys::fs::is_regular_file(Path) ||
      clang::ASTReader::readASTFileControlBlock(
          Path, Files, *clang::createCrossProcessModuleCache(), Format,
          /*FindModuleFileExtensions=*/false, Found,
          /*ValidateDiagnosticOptions=*/false))
    return std::nullopt;
  Found.Header =
      clang::ASTReader::getOriginalSourceFile(Path, Files, Format, Engine);
  if (!sys::fs::is_regular_file(Found.Header))
    return std::nullopt;
  return Found;
}

/// Each pass gets its own of these from the driver.
static bool isImplicit(StringRef Header) {
  return Header.starts_with("__clang_") || Header == ownHeader("hip_compat.h");
}

static bool setsMacro(ArrayRef<std::string> Command, StringRef Name) {
  return any_of(zip(Command, Command.drop_front()), [&](const auto &Pair) {
    auto [Flag, Value] = Pair;
    return (Flag == "-D" || Flag == "-U") &&
           StringRef(Value).split('=').first == Name;
  });
}

void includeOriginalHeaders(Strings &Command) {
  constexpr StringLiteral Flag = "-include-pch";
  // The last one counts.
  auto Last = std::find(Command.rbegin() + 1, Command.rend(), Flag);
  std::optional<Origin> From =
      Last == Command.rend() ? std::nullopt : originOf(Last[-1]);
  if (!From)
    return;
  Strings Headers = From->Options.Includes, Added;
  erase_if(Headers, isImplicit);
  Headers.push_back(From->Header);
  // Those with two underscores are the driver's, for one side or the other.
  for (const auto &[Macro, IsUndefined] : From->Options.Macros)
    if (!Macro.starts_with("__") &&
        !setsMacro(Command, StringRef(Macro).split('=').first))
      append_values(Added, IsUndefined ? "-U" : "-D", Macro);
  for (const std::string &Each : From->Options.MacroIncludes)
    append_values(Added, "-imacros", Each);
  for (const std::string &Each : Headers)
    append_values(Added, "-include", Each);

  // As with Clang, it comes before the user's other headers, and those that it
  // holds are not read again.
  Strings Result;
  for (auto At = Command.begin(); At != Command.end(); ++At) {
    bool IsInclude = At + 1 != Command.end() &&
                     (*At == Flag || (*At == "-include" && !isImplicit(At[1])));
    if (IsInclude)
      append_range(Result, std::exchange(Added, {}));
    if (IsInclude && (*At == Flag || is_contained(Headers, At[1])))
      ++At;
    else
      Result.push_back(*At);
  }
  Command = std::move(Result);
}

} // namespace offload

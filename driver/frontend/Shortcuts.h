// The front end's shortcuts, for code that knows nothing of Clang. Each entry
// point takes the arguments after -cc1. docs/reuse.md says why each is safe.

#ifndef OFFLOAD_DRIVER_FRONTEND_SHORTCUTS_H
#define OFFLOAD_DRIVER_FRONTEND_SHORTCUTS_H

#include "driver/cache/FileFacts.h"
#include "driver/frontend/Frontend.h"

namespace offload {

/// For each shortcut, why the options rule it out, or empty. (Screening.cpp)
struct Obstacles {
  std::string ToAll, ToPreamble, ToSharing;
};
Obstacles screenOptions(ArrayRef<std::string> Args);

/// What a compile's result rests on, besides its arguments.
struct Findings {
  FileFacts Files;
  bool UsesArchList = false;
  /// Whether the output may depend on the folder that the compile ran in.
  bool NamesFolder = true;
};

/// The first lines of a source, up to the end of an #include.
struct LeadingIncludes {
  /// Their directives, without comments.
  std::string Text;
  /// For each line of that text, its line in the source.
  std::vector<unsigned> Lines;
  /// Their length in the source.
  unsigned Size = 0;
  /// Whether they may find a header in the source's own folder.
  bool LookBeside = false;
};
/// Each choice, from no line to the most. (LeadingIncludes.cpp)
std::vector<LeadingIncludes> leadingIncludes(StringRef Source);

/// A later compile of the same source, for another architecture.
struct Peer {
  std::string Arch;
  Strings Args;
};

/// The name of the file that a preamble is compiled from.
inline constexpr llvm::StringLiteral PreambleFile = "<offload-clang-preamble>";

struct BuiltPreamble {
  llvm::SmallVector<char, 0> Image;
  /// The fields, with the first left empty for the image.
  Strings Rest;

  std::vector<StringRef> fields() const {
    std::vector<StringRef> All(Rest.begin(), Rest.end());
    All.front() = {Image.data(), Image.size()};
    return All;
  }
};

/// An error says why there can be none. (PreambleBuild.cpp)
Expected<BuiltPreamble> buildPreamble(ArrayRef<std::string> Args,
                                      StringRef Folder, StringRef Text,
                                      ArrayRef<Peer> Peers, Findings &Found);

/// What a compile that takes shortcuts tells and asks of its caller.
class CompileObserver {
public:
  virtual ~CompileObserver() = default;

  /// Called often during the parse.
  virtual void poll() = 0;
  /// The shortcut might not give the plain path's result.
  [[noreturn]] virtual void giveUp(const Twine &Why) = 0;
  /// Whether \p To still has use for the parse.
  virtual bool wantsParse(const Peer &To) = 0;
  /// Called in a copy of the process, which has printed the front end's
  /// diagnostics and written the dependency file.
  virtual void share(const Peer &To, Expected<std::string> Parse) = 0;
  /// The module is whole, and \p Print gives its text.
  virtual void examine(bool HasDebugInfo,
                       llvm::function_ref<std::string()> Print) = 0;
  /// If it has the output for this module, which finish() will then write,
  /// returns the warnings that were kept with it.
  virtual std::optional<StringRef>
  restoreBackend(llvm::function_ref<std::string()> Module) = 0;
  /// The compile has succeeded. \p Warnings are the backend's, if it ran and
  /// its result can be kept.
  [[noreturn]] virtual void finish(std::optional<StringRef> Warnings) = 0;

  Findings Found;
  FileSystem Files;
};

struct CompileRequest {
  ArrayRef<std::string> Args;
  /// The fields of a preamble, or none, and the lines that it stands for.
  ArrayRef<StringRef> Preamble;
  LeadingIncludes Skipped;
  ArrayRef<Peer> Peers;
};

/// These return only if the compile fails. (ObservedCompile.cpp,
/// SharedBackend.cpp)
void compileSource(const CompileRequest &Request, CompileObserver &Observer);
void compileSharedParse(ArrayRef<std::string> Args, StringRef Parse,
                        CompileObserver &Observer);

} // namespace offload

#endif

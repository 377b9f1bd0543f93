// The front end's shortcuts, for code that knows nothing of Clang. Each entry
// point takes the arguments after -cc1. docs/reuse.md says why each is safe.

#ifndef OFFLOAD_DRIVER_FRONTEND_SHORTCUTS_H
#define OFFLOAD_DRIVER_FRONTEND_SHORTCUTS_H

#include "driver/cache/DependencyManifest.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/InterfaceCheck.h"
#include "support/Attempt.h"

namespace offload {

/// For each shortcut, why the options rule it out, or empty. (Screening.cpp)
struct DisabledShortcuts {
  std::string All, Preamble, Sharing, ImageStub, Split;
  /// These disable nothing, but a split or a preamble has to know.
  bool OffloadsOpenMP = false, IsRelocatable = false,
       CompressesDebugInfo = false;
};
DisabledShortcuts screenOptions(ArrayRef<std::string> Args);

/// A header that the user's code includes, and that -include could read first.
struct SlowHeader {
  std::string Path;
  /// With the headers that it includes.
  int64_t Nanoseconds = 0;

  friend auto fieldsOf(SlowHeader &H) {
    return std::tie(H.Path, H.Nanoseconds);
  }
};

/// Where the time of a parse has gone, since a preamble's pause.
struct HeaderTimes {
  int64_t Since = timeNow();
  /// In all headers, the SDK's included.
  int64_t Nanoseconds = 0;
  std::vector<SlowHeader> Slow;

  friend auto fieldsOf(HeaderTimes &T) {
    return std::tie(T.Nanoseconds, T.Slow);
  }
};

/// What a compile has learnt, besides its code.
struct Findings {
  DependencyManifest Files;
  bool UsesArchList = false;
  /// Whether the output may depend on the folder that the compile ran in.
  bool NamesFolder = true;
  /// The text of its dependency file, if it has one.
  std::string Dependencies;
  /// The headers that are not the system's.
  Strings UserHeaders;
  HeaderTimes Times;
  HostInterface Interface;

  friend auto fieldsOf(Findings &F) {
    return std::tie(F.Files, F.UsesArchList, F.NamesFolder, F.Dependencies,
                    F.UserHeaders, F.Times, F.Interface);
  }
};

/// What a front end hands to a backend in another process.
struct SharedModule {
  /// From saveModule().
  std::string Module;
  /// How many the front end has printed.
  unsigned Warnings = 0;
  /// Whether the device libraries are already in it.
  bool HasLibraries = false;

  friend auto fieldsOf(SharedModule &S) {
    return std::tie(S.Module, S.Warnings, S.HasLibraries);
  }
};

/// A later compile of the same source, for another architecture.
struct OtherPass {
  std::string Arch;
  Strings Args;
};

/// What a compile that takes shortcuts tells and asks of its caller. Such a
/// compile writes no file itself.
class CompileObserver {
public:
  virtual ~CompileObserver() = default;

  /// Called often during the parse.
  virtual void poll() {}
  /// The shortcut might not give the plain path's result.
  [[noreturn]] virtual void giveUp(const Twine &Why) = 0;
  /// The same, when a preamble does not suit the source. A shorter one may.
  [[noreturn]] virtual void reject(const Twine &Why) { giveUp(Why); }
  /// The source has errors, which have been printed.
  [[noreturn]] virtual void fail() = 0;
  /// Whether the other pass of that number still has use for the parse.
  virtual bool wantsParse(size_t) { return false; }
  /// Called in a copy of the process, which has printed the front end's
  /// diagnostics.
  virtual void share(size_t, Attempt<SharedModule> &) {}
  /// The module is complete, and no pass has run on it.
  virtual void beginBackend() {}
  /// Whether the module, whose text \p Print gives, is for this folder alone.
  virtual bool namesFolder(bool /*HasDebugInfo*/,
                           llvm::function_ref<std::string()> /*Print*/) {
    return true;
  }
  /// If it has the code for this module, which finish() will then use, returns
  /// the warnings that were kept with it. A heavy one may be compiled in parts.
  virtual std::optional<BackendWarnings>
  restoreBackend(llvm::function_ref<std::string()> /*Module*/,
                 bool /*IsHeavy*/) {
    return std::nullopt;
  }
  /// The compile has succeeded. \p Warnings are the backend's, if it ran and
  /// its result can be kept.
  [[noreturn]] virtual void
  finish(StringRef Code, const std::optional<BackendWarnings> &Warnings) = 0;

  Findings Found;
  FileSystem Files;

protected:
  /// Sets Files to \p Base, with each file but those in \p Made recorded in
  /// Found. It keeps a reference to \p Made.
  void recordFiles(FileSystem Base, const Strings &Made) {
    Files = recordingFileSystem(std::move(Base), Found.Files, Made,
                                [this](const Twine &Why) { giveUp(Why); });
  }
};

/// Each ends in giveUp(), fail() or finish(). (ObservedCompile.cpp,
/// SharedBackend.cpp)
[[noreturn]] void compileSource(ArrayRef<std::string> Args,
                                ArrayRef<OtherPass> OtherPasses,
                                CompileObserver &Observer);
[[noreturn]] void compileSharedParse(ArrayRef<std::string> Args,
                                     const SharedModule &Shared,
                                     CompileObserver &Observer);

} // namespace offload

#endif

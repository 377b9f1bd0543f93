// Runs Clang's front end in this process, as clang -cc1 would. The rest of this
// folder builds its shortcuts from the same parts.

#ifndef OFFLOAD_DRIVER_FRONTEND_FRONTEND_H
#define OFFLOAD_DRIVER_FRONTEND_FRONTEND_H

#include "driver/frontend/BackendWarnings.h"
#include "support/Targets.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include <functional>

namespace llvm {
class Module;
namespace vfs {
class FileSystem;
} // namespace vfs
} // namespace llvm

namespace clang {
class CompilerInstance;
class CompilerInvocation;
class DiagnosticConsumer;
class FrontendAction;
class LangOptions;
} // namespace clang

namespace offload {

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

/// A compile calls this before it opens a file. If another job has yet to make
/// that, the call returns once the file is there.
using AwaitFile = llvm::function_ref<void(StringRef Path)>;

/// Of the arguments after -cc1. It prints nothing, and is null if they are
/// wrong.
std::unique_ptr<clang::CompilerInvocation>
parseOptions(ArrayRef<std::string> Args);

/// Whether the command line has -D with \p Macro alone.
bool hasSetting(const clang::CompilerInstance &Compiler, StringRef Macro);

/// Whether this is a pass, for either side, of an OpenMP source that offloads.
bool offloadsOpenMP(const clang::LangOptions &Language);

/// Compiles a heavy module in parts, or leaves it to Clang. Its argument gives
/// the result of saveModule().
using SplitBackend = std::function<std::optional<CompiledModule>(
    llvm::function_ref<std::string()>)>;

/// The plain path. \p Args follow -cc1. The two functions may be null.
int runFrontend(ArrayRef<std::string> Args, AwaitFile Await,
                const std::function<void()> &BeginBackend = nullptr,
                const SplitBackend &Split = nullptr);

/// The host pass opens the device image only once it has parsed the source, so
/// it can run beside the device passes and wait in here.
FileSystem waitingFileSystem(AwaitFile Await);

/// Null if the arguments are wrong. Diagnostics are printed, unless there is a
/// \p Listener.
std::unique_ptr<clang::CompilerInstance>
makeCompiler(ArrayRef<std::string> Args, FileSystem Files,
             clang::DiagnosticConsumer *Listener = nullptr);

/// Hands the -mllvm options to LLVM.
void applyTuning(clang::CompilerInstance &Compiler);

/// Does that, and runs \p Work with crashes and fatal errors reported.
bool runGuarded(clang::CompilerInstance &Compiler,
                llvm::function_ref<bool()> Work);

/// Has \p Visit called on the module before any pass has changed it.
void beforePasses(clang::CompilerInstance &Compiler,
                  std::function<void(llvm::Module &)> Visit);

} // namespace offload

#endif

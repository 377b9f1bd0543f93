// The user's command line, parsed with Clang's option table, and the few
// options that are ours.

#ifndef OFFLOAD_DRIVER_OPTIONS_COMMANDLINE_H
#define OFFLOAD_DRIVER_OPTIONS_COMMANDLINE_H

#include "driver/options/CudaCodes.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Option/ArgList.h"

namespace offload {

namespace opt = clang::options;

enum class PlanFormat : uint8_t { None, Script, Json, Dot };

/// What --offload-emit has the command stop at.
enum class Product : uint8_t { Usual, FatBinary, DeviceLink };

/// The ways to skip work that --offload-shortcuts leaves on.
struct Shortcuts {
  bool Cache = true, Preamble = true, Parse = true;
  /// Whether their results are compared with the plain path's.
  bool Check = false;
};

/// What nvcc's options ask of a CUDA source, and Clang's cannot say.
struct NvccDialect {
  bool HasFastMath = false, OptimizesHost = false;
};

class CommandLine {
public:
  /// \p Argv starts with the program. Response files are expanded, and
  /// CCC_OVERRIDE_OPTIONS is applied.
  static Expected<std::unique_ptr<CommandLine>>
  parse(ArrayRef<const char *> Argv);

  /// The name that we were called by, which says whether we are clang++.
  std::string Program;
  llvm::opt::InputArgList Args;
  /// Those that are not ours, in order.
  std::vector<const llvm::opt::Arg *> ForClang;

  std::optional<unsigned> Jobs;
  PlanFormat Print = PlanFormat::None;
  Product Emits = Product::Usual;
  /// Empty if no timeline is wanted.
  std::string TraceFile;
  /// --offload-verify=warn and --offload-drop-unused.
  bool OnlyWarns = false, DropsUnused = false;
  /// --offload-whole-program.
  bool KeepsWhole = false;
  Shortcuts Allowed;
  /// The words of --offload-launcher.
  Strings Launcher;
  /// --offload-doctor and --offload-sdks.
  bool WantsDoctor = false, ListsSdks = false;
  /// The value of --offload-build-runtime, or empty.
  std::string LlvmSource;
  /// --offload-explain, --offload-cache-stats and --offload-cache-clear.
  bool Explains = false, ShowsCache = false, ClearsCache = false,
       Summarizes = false;
  /// What --offload-arch and --no-offload-arch leave, in order, and the GPUs of
  /// --offload-gencode.
  Strings Archs;
  CudaCodes Codes;
  bool HasCudaSource = false, HasHipSource = false;
  /// Set if CUDA sources are in nvcc's dialect.
  std::optional<NvccDialect> Nvcc;

  /// \p Arg as the user typed it.
  Strings words(const llvm::opt::Arg &Arg) const;

  bool relocatable() const;
  bool compresses() const;
  bool usesDeviceLibraries() const;
  bool offloadsOpenMP() const;

private:
  Error readOption(const llvm::opt::Arg &Arg);
  Error readSetting(unsigned ID, StringRef Text);
  void readSwitch(unsigned ID);
  Error readArchitectures(const llvm::opt::Arg &Arg);
  void readInputs();

  llvm::BumpPtrAllocator Memory;
  llvm::StringSet<> Overrides;
};

/// The architectures in an --offload-arch or --no-offload-arch option, however
/// they are separated, with target IDs in their canonical form.
Strings architecturesIn(const llvm::opt::Arg &Arg);

} // namespace offload

#endif

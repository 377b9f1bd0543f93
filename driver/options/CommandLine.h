// The user's command line, parsed with Clang's option table, and the few
// options that are ours.

#ifndef OFFLOAD_DRIVER_OPTIONS_COMMANDLINE_H
#define OFFLOAD_DRIVER_OPTIONS_COMMANDLINE_H

#include "bundler/DeviceTarget.h"
#include "driver/options/CudaCodes.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Option/ArgList.h"

namespace offload {

namespace opt = clang::options;

enum class PlanFormat : uint8_t { None, Script, DryRun, Json, Dot };

/// What the command stops at, if Clang has no option for that.
enum class Product : uint8_t {
  Usual,
  FatBinary,
  /// The one image that the fat binary would hold.
  Image,
  /// The result of a device link, as a host object or by itself.
  DeviceLink,
  LinkedFatBinary,
  LinkedCubin,
  LinkedPtx
};

/// The ways to skip work that --offload-shortcuts leaves on.
struct Shortcuts {
  bool Cache = true, Preamble = true, Parse = true;
  /// Parts, and the threads of ptxas. Only "none" turns them off.
  bool Split = true;
  /// Whether their results are compared with the plain path's.
  bool Check = false;
};

/// What the host side of a CUDA source must have in common with the sources
/// that the host compiler compiles.
struct HostTraits {
  std::string Triple;
  bool IsGcc = false;
  /// Its search path for C++, and the folder in that which has the compiler's
  /// own headers, such as stdarg.h.
  Strings Headers;
  std::string OwnHeaders;
  /// The definitions that a wrapper such as mpicxx adds.
  Strings Definitions;
  /// Its values of __cplusplus and _OPENMP, or 0.
  unsigned Standard = 0, OpenMP = 0;
};

/// What nvcc's options ask for, and Clang's cannot say.
struct NvccDialect {
  HostTraits Host;
  bool HasFastMath = false, HasStaticStubs = false, HidesEntities = false;
  bool LinksDeviceRuntime = true;
  /// Whether a device link makes just the command's architectures. Otherwise it
  /// makes those of its objects.
  bool DictatesArchitectures = false;
  /// Whether a device link keeps the objects' PTX in its fat binary.
  bool KeepsRelocatablePtx = false;
  /// Whether each job's command is printed.
  bool IsVerbose = false;
  /// The folder in which to keep PTX, cubins and fat binaries.
  std::optional<std::string> KeepFolder;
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
  /// --offload-include-first.
  bool IncludesFirst = false;
  Shortcuts Allowed;
  /// The words of --offload-launcher.
  Strings Launcher;
  /// --offload-doctor and --offload-sdks.
  bool WantsDoctor = false, ListsSdks = false;
  /// The value of --offload-build-runtime, or empty.
  std::string LlvmSource;
  /// The value of --offload-install-toolkit, or empty.
  std::string StandInFolder;
  /// The values of --offload-use-nvcc.
  Strings NvccPatterns;
  /// --offload-explain, --offload-cache-stats and --offload-cache-clear.
  bool Explains = false, ShowsCache = false, ClearsCache = false,
       Summarizes = false;
  /// What --offload-arch and --no-offload-arch leave, in order, and the GPUs of
  /// --offload-gencode.
  Strings Archs;
  CudaCodes Codes;
  bool HasCudaSource = false, HasHipSource = false;
  /// Set if the command is nvcc's, and so its CUDA sources are in that dialect.
  std::optional<NvccDialect> Nvcc;

  /// Whether it names a GPU for OpenMP whose tools are in the SDK of that kind.
  bool offloadsOpenMPWith(llvm::object::OffloadKind Sdk) const;
  /// Whether the user leaves it to us to split compiles and links.
  bool maySplit() const;

  /// \p Arg as the user typed it.
  Strings words(const llvm::opt::Arg &Arg) const;

  /// The words of those of Clang's options that match.
  Strings optionsLike(std::initializer_list<opt::ID> IDs) const;

  /// Whether it only asks about the installation or the cache, or changes them.
  bool buildsNothing() const;
  bool relocatable() const;
  bool stopsAtDeviceLink() const { return Emits >= Product::DeviceLink; }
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

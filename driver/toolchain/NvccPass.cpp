#include "driver/toolchain/NvccPass.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/NvccHints.h"
#include "driver/toolchain/PassSettings.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

/// Removes each \p Flag whose value \p Matches.
static void erasePairs(Strings &Command, StringRef Flag,
                       function_ref<bool(StringRef)> Matches) {
  for (size_t At = 0; At + 1 < Command.size();)
    if (Command[At] == Flag && Matches(Command[At + 1]))
      Command.erase(Command.begin() + At, Command.begin() + At + 2);
    else
      ++At;
}

static Strings macrosOf(const ClangCommand &Pass, const NvccDialect &Dialect) {
  Strings Words = {"-D", NvccSetting.str()};
  if (Dialect.HasStaticStubs)
    append_values(Words, "-D", StaticStubsSetting.str());
  if (Dialect.HidesEntities)
    append_values(Words, "-D", HiddenEntitiesSetting.str());
  if (Dialect.Host.IsGcc)
    append_values(Words, "-D", GccSetting.str());
  for (const char *Name : {"__CUDA__", "__NVPTX__", "__PTX__", "__CLANG_RDC__"})
    append_values(Words, "-U", Name);
  if (Pass.onDevice())
    append_values(Words, "-D", "CUDA_DOUBLE_MATH_FUNCTIONS");
  if (Dialect.Host.OpenMP)
    append_values(Words, "-U", "_OPENMP", "-D",
                  "_OPENMP=" + utostr(Dialect.Host.OpenMP));
  return Words;
}

/// Clang's own headers take the place of the host compiler's, and those that it
/// lacks, such as quadmath.h, come last.
static void searchHostsHeaders(ClangCommand &Pass, const HostTraits &Host) {
  if (Host.OwnHeaders.empty())
    return;
  std::string Clangs = *Pass.valueOf("-resource-dir") + "/include";
  Strings Words;
  if (Host.IsGcc)
    Words = {"-D", "__OFFLOAD_HOST_OMP_H=\"" + Host.OwnHeaders + "/omp.h\""};
  for (const std::string &Folder : Host.Headers)
    append_values(Words, "-internal-isystem",
                  Folder == Host.OwnHeaders ? Clangs : Folder);
  if (Host.IsGcc)
    append_values(Words, "-internal-isystem", Host.OwnHeaders);
  for (StringRef Flag : {"-internal-isystem", "-internal-externc-isystem"})
    erasePairs(Pass.Command, Flag, [](StringRef) { return true; });
  Pass.Command.insert(find(Pass.Command, "-x"), Words.begin(), Words.end());
}

/// Two runtimes in one program would each run the whole of a loop.
static Strings hostsOpenMP(const ClangCommand &Pass, const HostTraits &Host) {
  if (!Host.IsGcc || Pass.onDevice() || !Pass.has("-fopenmp"))
    return {};
  StringRef Processor = StringRef(Pass.Work.Target.Triple).split('-').first;
  return {"-D", GompSetting.str(), "-mlink-builtin-bitcode",
          ownResource("gomp-" + Processor + ".bc"), "-Wno-linker-warnings"};
}

/// Where nvcc's code gives a meaning to what C++ leaves undefined.
static constexpr StringLiteral DeviceLeniency[] = {
    "-relaxed-aliasing", "-fno-finite-loops", "-disable-lifetime-markers"};

/// The code generator would undo what optimizer/Recomputation.cpp does, and
/// reduce the strength of loops even where it finds no gain.
static constexpr StringLiteral BackendTuning[] = {
    "-mllvm", "-disable-machine-cse", "-mllvm", "-disable-machine-licm",
    "-mllvm", "-lsr-drop-solution"};

void adaptNvccPass(ClangCommand &Pass, const NvccDialect &Dialect,
                   const CudaSdk &Cuda) {
  Strings &Command = Pass.Command;
  erasePairs(Command, "-internal-isystem", [](StringRef Folder) {
    return Folder.ends_with("/cuda_wrappers");
  });
  searchHostsHeaders(Pass, Dialect.Host);
  if (Dialect.Host.IsGcc || Pass.onDevice())
    Command.insert(find(Command, "-internal-isystem"),
                   {"-internal-isystem", ownHeader("host_omp")});
  replace(Command, std::string("__clang_cuda_runtime_wrapper.h"),
          ownHeader("nvcc.h"));
  // They go before the user's -D and -U.
  Strings Added = macrosOf(Pass, Dialect);
  append_values(Added, "-fno-strict-return", "-fno-strict-float-cast-overflow");
  append_range(Added, hostsOpenMP(Pass, Dialect.Host));
  // GCC makes much less of an overflow than LLVM does.
  if (!Pass.onDevice())
    Added.emplace_back("-fwrapv");
  if (Pass.onDevice()) {
    append_range(Added, DeviceLeniency);
    append_range(Added, BackendTuning);
    // Clang then calls sinf for __builtin_sinf, which <cmath> is written with.
    append_values(Added, "-fmath-errno", "-complex-range=improved");
    if (Pass.has("-mlink-builtin-bitcode") && Dialect.HasFastMath)
      append_values(Added, "-mlink-builtin-bitcode",
                    ownResource("nvcc-fast-math.bc"));
    if (Pass.has("-mlink-builtin-bitcode"))
      append_values(Added, "-mlink-builtin-bitcode",
                    ownResource("nvcc-builtins.bc"));
    // The toolkit's headers take its version for that of PTX.
    if (Cuda.Version >= 13000)
      replace(Command, std::string("+ptx88"), std::string("+ptx90"));
  }
  Command.insert(std::next(find(Command, "-cc1")), Added.begin(), Added.end());
  Pass.Work.Hints = nvccHints();
}

} // namespace offload

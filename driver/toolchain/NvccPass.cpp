#include "driver/toolchain/NvccPass.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/PassSettings.h"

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

/// nvcc has its host compiler preprocess for the device too, with the host's
/// options. So nothing but the macros of the architecture tells the two apart.
static Strings macrosOf(const ClangCommand &Pass, const CommandLine &Line) {
  Strings Words = {"-D", NvccSetting.str()};
  for (const char *Name : {"__CUDA__", "__NVPTX__", "__PTX__", "__CLANG_RDC__"})
    append_values(Words, "-U", Name);
  if (!Pass.onDevice())
    return Words;
  append_values(Words, "-D", "CUDA_DOUBLE_MATH_FUNCTIONS");
  for (const char *Name : {"__OPTIMIZE__", "__NO_INLINE__"})
    append_values(Words, "-U", Name);
  append_values(Words, "-D",
                Line.Nvcc->OptimizesHost ? "__OPTIMIZE__" : "__NO_INLINE__");
  return Words;
}

/// Where nvcc's code gives a meaning to what C++ leaves undefined.
static constexpr StringLiteral DeviceLeniency[] = {
    "-relaxed-aliasing", "-fno-finite-loops", "-fno-strict-float-cast-overflow",
    "-disable-lifetime-markers"};

void adaptNvccPass(ClangCommand &Pass, const CommandLine &Line,
                   const CudaSdk &Cuda) {
  Strings &Command = Pass.Command;
  erasePairs(Command, "-internal-isystem", [](StringRef Folder) {
    return Folder.ends_with("/cuda_wrappers");
  });
  replace(Command, std::string("__clang_cuda_runtime_wrapper.h"),
          ownHeader("nvcc.h"));
  // They go before the user's -D and -U.
  Strings Added = macrosOf(Pass, Line);
  Added.emplace_back("-fno-strict-return");
  // GCC makes much less of an overflow than LLVM does.
  if (!Pass.onDevice())
    Added.emplace_back("-fwrapv");
  if (Pass.onDevice()) {
    append_range(Added, DeviceLeniency);
    // Clang then calls sinf for __builtin_sinf, which <cmath> is written with.
    append_values(Added, "-fmath-errno", "-complex-range=improved");
    if (Pass.has("-mlink-builtin-bitcode") && Line.Nvcc->HasFastMath)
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
}

} // namespace offload

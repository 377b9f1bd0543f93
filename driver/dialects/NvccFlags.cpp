#include "driver/dialects/NvccFlags.h"
#include "driver/dialects/Dialect.h"
#include "support/process/Program.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

/// These bring the kernels closest to nvcc's.
static constexpr StringLiteral Tuning[] = {"-O3"};

/// nvcc and GCC say nothing of these, or only warn.
static constexpr StringLiteral Leniency[] = {
    "-Wno-unknown-warning-option",
    "-Wno-ignored-optimization-argument",
    "-Wno-unused-command-line-argument",
    "-Wno-unknown-cuda-version",
    "-Wno-pass-failed",
    "-Wno-c++11-narrowing",
    "-Wno-error=register",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-deprecated-attributes"};

static void addTableWords(Strings &Flags, const NvccLine &Line,
                          bool IsForClang) {
  for (const auto &[Option, Value] : Line.Arguments) {
    if (Option->Is != NvccOption::ForBoth &&
        (!IsForClang || Option->Is != NvccOption::ForClang))
      continue;
    for (StringRef Word : split(Option->Text, ' '))
      Flags.push_back(Word.consume_back("%") ? Word.str() + Value : Word.str());
  }
}

static void addEach(Strings &Flags, StringRef Before,
                    ArrayRef<std::string> Words) {
  for (const std::string &Word : Words)
    append_values(Flags, Before.str(), Word);
}

static Strings hostWords(const NvccLine &Line) {
  Strings Words;
  if (Line.has("O"))
    Words.push_back("-O" + Line.last("O"));
  if (Line.has("g"))
    Words.emplace_back("-g");
  if (Line.last("default-stream") == "per-thread")
    Words.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  append_range(Words, Line.words("Xcompiler"));
  append_range(Words, Line.Unknown);
  return Words;
}

/// The device passes get the others too, since they must see the same source.
static bool tunesHostCode(unsigned ID) {
  llvm::opt::Option Option = clang::getDriverOptTable().getOption(ID);
  return any_of(std::array{opt::OPT_O_Group,
                           opt::OPT_DebugInfo_Group,
                           opt::OPT_ffast_math,
                           opt::OPT_funsafe_math_optimizations,
                           opt::OPT_ffp_contract,
                           opt::OPT_ffp_model_EQ,
                           opt::OPT_fassociative_math,
                           opt::OPT_freciprocal_math,
                           opt::OPT_ffinite_math_only,
                           opt::OPT_fno_signed_zeros,
                           opt::OPT_frounding_math,
                           opt::OPT_fcx_limited_range,
                           opt::OPT_fno_inline,
                           opt::OPT_fno_inline_functions,
                           opt::OPT_fno_unroll_loops,
                           opt::OPT_fno_builtin,
                           opt::OPT_fno_strict_aliasing,
                           opt::OPT_ftrapv,
                           opt::OPT_fwrapv,
                           opt::OPT_finstrument_functions},
                [&](opt::ID Each) { return Option.matches(Each); });
}

static void addHostOptions(Strings &Flags, const NvccLine &Line,
                           Strings &Warnings) {
  Strings Words = hostWords(Line);
  for (ArrayRef<std::string> Rest = Words; !Rest.empty();) {
    auto [ID, Option] = takeClangOption(Rest);
    // The host compiler's linker could not read LLVM's bitcode.
    if (ID == opt::OPT_flto_EQ)
      continue;
    if (ID == opt::OPT_UNKNOWN || ID == opt::OPT_INVALID)
      Warnings.push_back("Clang has no option '" + Option.front() +
                         "', so only C and C++ sources get it");
    else if (Option.size() == 1 && tunesHostCode(ID))
      addEach(Flags, "-Xarch_host", Option);
    else
      append_range(Flags, Option);
  }
}

static void addArithmetic(Strings &Flags, const NvccLine &Line,
                          const CudaSdk &) {
  bool IsFast = Line.has("use_fast_math");
  auto Is = [&](StringRef Name, bool Default) {
    return Line.has(Name) ? Line.last(Name) == "true" : Default;
  };
  Strings Device;
  if (Is("ftz", IsFast))
    Flags.emplace_back("-fgpu-flush-denormals-to-zero");
  if (!Is("prec-div", !IsFast))
    Device.emplace_back(IsFast ? "-mllvm=-nvptx-prec-divf32=0"
                               : "-mllvm=-nvptx-prec-divf32=1");
  // Clang's sqrtf is approximate, and its __builtin_sqrtf is not.
  Device.emplace_back(Is("prec-sqrt", !IsFast)
                          ? "-mllvm=-nvvm-reflect-add=__CUDA_PREC_SQRT=1"
                          : "-mllvm=-nvptx-prec-sqrtf32=0");
  if (!Is("fmad", true)) {
    Device.emplace_back("-ffp-contract=off");
    append_values(Flags, "-Xcuda-ptxas", "--fmad=false");
  }
  if (IsFast) {
    Flags.emplace_back("-D__FAST");
  }
  addEach(Flags, "-Xarch_device", Device);
}

static void addOptimization(Strings &Flags, const NvccLine &Line) {
  Strings Device(std::begin(Tuning), std::end(Tuning));
  if (Line.has("G") && !Line.has("dopt"))
    Device = {"-O0"};
  else if (std::string Haste = Line.last("Ofc", "0"); Haste != "0")
    Device = {Haste == "min" ? "-O2" : "-O1"};
  if (Line.has("G")) {
    Device.emplace_back("-g");
    Flags.emplace_back("-D__CUDACC_DEBUG__");
  } else if (Line.has("lineinfo")) {
    Device.emplace_back("-gline-tables-only");
  }
  addEach(Flags, "-Xarch_device", Device);
}

std::string hostCompiler(const NvccLine &Line) {
  std::string Named =
      Line.last("ccbin", sys::Process::GetEnv("NVCC_CCBIN").value_or(""));
  if (Named.empty())
    return "gcc";
  return sys::fs::is_directory(Named) ? Named + "/gcc" : Named;
}

/// What the host compiler adds if it is an MPI wrapper, of the options that
/// start with one of \p Starts.
static Strings mpiWords(const NvccLine &Line, ArrayRef<StringRef> Starts) {
  std::string Compiler = hostCompiler(Line);
  if (!sys::path::filename(Compiler).starts_with("mpi"))
    return {};
  Strings Words =
      wordsOf(runProgram({Compiler, "-show"}, /*KeepsOutputApart=*/true).Out);
  erase_if(Words, [&](StringRef Word) {
    return none_of(Starts,
                   [&](StringRef Start) { return Word.starts_with(Start); });
  });
  return Words;
}

Strings hostCompilerLibraries(const NvccLine &Line) {
  Strings Words = mpiWords(Line, {"-L", "-l", "-Wl,"});
  if (any_of(hostWords(Line), [](StringRef Word) {
        return is_contained({"--coverage", "-coverage", "-fprofile-arcs"},
                            Word);
      }))
    Words.emplace_back("-lgcov");
  return Words;
}

/// Both compilers must use one C++ library.
static Error addHostLibrary(Strings &Flags, const std::string &Compiler) {
  if (Compiler == "gcc")
    return Error::success();
  Captured Asked = runProgram({Compiler, "-print-file-name=crtbegin.o"},
                              /*KeepsOutputApart=*/true);
  if (!Asked.succeeded())
    return createStringError("cannot run the host compiler '" + Compiler + "'");
  if (StringRef Path = StringRef(Asked.Out).trim();
      sys::path::is_absolute(Path))
    Flags.push_back(
        ("--gcc-install-dir=" + sys::path::parent_path(Path)).str());
  return Error::success();
}

Expected<Strings> driverFlags(const NvccLine &Line, const CudaSdk &Cuda,
                              Strings &Warnings) {
  if (Line.last("device-stack-protector") == "true")
    return createStringError("'-device-stack-protector' is not supported: LLVM "
                             "has no stack canaries for GPUs");
  // Libraries choose their code by these, and take only __NVCC__ to mean nvcc.
  Strings Flags = {"-D__CUDACC_VER_MAJOR__=" + utostr(Cuda.Version / 1000),
                   "-D__CUDACC_VER_MINOR__=" + utostr(Cuda.Version % 1000 / 10),
                   "-D__CUDACC_VER_BUILD__=0",
                   "-D__NVCC__",
                   "-D__CUDACC__",
                   "-D__CUDACC_DEVICE_ATOMIC_BUILTINS__",
                   "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
                   "-D__OFFLOAD_STATIC_STUBS"};
  if (Error E = addHostLibrary(Flags, hostCompiler(Line)))
    return E;
  addTableWords(Flags, Line, /*IsForClang=*/true);
  addHostOptions(Flags, Line, Warnings);
  append_range(Flags, mpiWords(Line, {"-I", "-D"}));
  if (Line.has("std"))
    Flags.push_back("-std=" + Line.last("std"));
  for (const std::string &Kind : Line.all("Werror"))
    if (is_contained({"all-warnings", "reorder", "deprecated-declarations"},
                     Kind))
      Flags.push_back(Kind == "all-warnings" ? "-Werror" : "-Werror=" + Kind);
  append_range(Flags, Leniency);
  addOptimization(Flags, Line);
  addArithmetic(Flags, Line, Cuda);
  if (std::string Most = Line.last("maxrregcount", "0"); Most != "0")
    append_values(Flags, "-Xcuda-ptxas", "-maxrregcount=" + Most);
  addEach(Flags, "-Xcuda-ptxas", Line.words("Xptxas"));
  addEach(Flags, "-Xcuda-fatbinary", Line.words("Xfatbin"));
  addEach(Flags, "-Xoffload-linker", Line.words("Xnvlink"));
  return Flags;
}

Strings hostCompilerFlags(const NvccLine &Line, const CudaSdk &Cuda,
                          bool IsCxx) {
  Strings Flags = hostWords(Line);
  addTableWords(Flags, Line, /*IsForClang=*/false);
  if (IsCxx && Line.has("std"))
    Flags.push_back("-std=" + Line.last("std"));
  // Clang's link cannot read GCC's own IR.
  if (any_of(Flags, [](StringRef Word) { return Word.starts_with("-flto"); }))
    Flags.emplace_back("-ffat-lto-objects");
  if (Cuda.Found && Cuda.IncludeDir != "/usr/include")
    append_values(Flags, "-I" + Cuda.IncludeDir, "-isystem",
                  Cuda.IncludeDir + "/cccl");
  if (!Cuda.MathDir.empty())
    Flags.push_back("-I" + Cuda.MathDir + "/include");
  return Flags;
}

} // namespace offload

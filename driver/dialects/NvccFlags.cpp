#include "driver/dialects/NvccFlags.h"
#include "driver/dialects/Dialect.h"
#include "driver/toolchain/NvccWarnings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

/// nvcc and GCC say nothing of these. The front end's own warnings are sorted
/// out in frontend/nvcc/Warnings.cpp.
static constexpr StringLiteral Leniency[] = {
    "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
    "-Wno-unused-command-line-argument", "-Wno-unknown-cuda-version",
    "-Wno-pass-failed"};

static void addEach(Strings &Flags, StringRef Before,
                    ArrayRef<std::string> Words) {
  for (const std::string &Word : Words)
    append_values(Flags, Before.str(), Word);
}

static void addJoined(Strings &Flags, StringRef Before,
                      ArrayRef<std::string> Words) {
  for (const std::string &Word : Words)
    Flags.push_back(Before.str() + Word);
}

/// Adds \p Word if \p Line has the option, with its last value in place of a %.
static void addFor(Strings &Flags, const NvccLine &Line, StringRef Name,
                   StringRef Word) {
  if (Line.has(Name))
    Flags.push_back(Word.consume_back("%") ? Word.str() + Line.last(Name)
                                           : Word.str());
}

static bool failsOnWarnings(const NvccLine &Line) {
  return is_contained(Line.all("Werror"), "all-warnings");
}

static bool debugsDevice(const NvccLine &Line) {
  return Line.has("G") && !Line.has("dopt");
}

bool NvccFlags::isRelocatable() const {
  return Line.has("dc") || Line.last("rdc") == "true" || Archs.hasLto() ||
         Line.has("ewp") || is_contained(passedOn(), "-fgpu-rdc");
}

static bool forwardsToCompiler(const NvccLine &Line) {
  return Line.has("forward-unknown-to-host-compiler") ||
         Line.has("forward-unknown-opts");
}

Strings NvccFlags::passedOn() const {
  Strings Words = Line.words("Xcompiler");
  if (forwardsToCompiler(Line))
    append_range(Words, Line.Unknown);
  return Words;
}

Strings NvccFlags::toolkitHeaders() const {
  Strings Words;
  if (Cuda.IncludeDir != "/usr/include")
    Words.push_back("-I" + Cuda.IncludeDir);
  if (!Cuda.MathDir.empty())
    Words.push_back("-I" + Cuda.MathDir + "/include");
  if (std::string Cccl = Cuda.IncludeDir + "/cccl"; sys::fs::is_directory(Cccl))
    append_values(Words, "-isystem", Cccl);
  return Words;
}

Strings NvccFlags::toolkitLibraries() const {
  std::string Folder =
      Cuda.LibraryDir.empty() ? Cuda.Path + "/lib64" : Cuda.LibraryDir;
  Strings Words = {"-L" + Folder + "/stubs", "-L" + Folder};
  if (!Cuda.MathDir.empty())
    Words.push_back("-L" + Cuda.MathDir + "/lib64");
  return Words;
}

/// Those that come before the user's options.
Strings NvccFlags::macros(InputKind Kind) const {
  Strings Words = {"-D__NVCC__"};
  if (Cuda.Version >= 12080 && Cuda.Version < 13000)
    Words.emplace_back("-D__NV_LEGACY_LAUNCH");
  // For a CUDA source, Clang defines the list.
  if (Kind != InputKind::Cuda) {
    Words.push_back("-D__CUDA_ARCH_LIST__=" + Archs.listed());
    return Words;
  }
  Words.emplace_back("-D__CUDACC__");
  if (isRelocatable())
    Words.emplace_back(Line.has("ewp") ? "-D__CUDACC_EWP__"
                                       : "-D__CUDACC_RDC__");
  if (debugsDevice(Line))
    Words.emplace_back("-D__CUDACC_DEBUG__");
  if (Line.has("extended-lambda") || Line.has("expt-extended-lambda"))
    Words.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  addFor(Words, Line, "expt-relaxed-constexpr",
         "-D__CUDACC_RELAXED_CONSTEXPR__");
  return Words;
}

Strings NvccFlags::forSource(InputKind Kind) const {
  Strings Words;
  if (Kind != InputKind::C)
    addFor(Words, Line, "std", "-std=%");
  addFor(Words, Line, "frandom-seed", "-frandom-seed=%");
  addFor(Words, Line, "noeh", "-fno-exceptions");
  append_range(Words, macros(Kind));
  append_range(Words, passedOn());
  addFor(Words, Line, "O", "-O%");
  addFor(Words, Line, "w", "-w");
  addFor(Words, Line, "Wno-deprecated-declarations",
         "-Wno-deprecated-declarations");
  Words.emplace_back("-Wno-psabi");
  addJoined(Words, "-I", Line.all("I"));
  // Clang would warn of much in the toolkit's headers that nvcc does not.
  for (StringRef Word : toolkitHeaders())
    if (Kind == InputKind::Cuda && Word.consume_front("-I"))
      append_values(Words, "-isystem", Word.str());
    else
      Words.push_back(Word.str());
  addEach(Words, "-isystem", Line.all("isystem"));
  for (const auto &[Option, Value] : Line.Arguments)
    if (Option->Short == "D" || Option->Short == "U")
      Words.push_back(("-" + Option->Short + Value).str());
  for (StringRef Start : {"-D__CUDACC_VER_", "-D__CUDA_API_VER_"})
    append_values(Words,
                  (Start + "MAJOR__=" + Twine(Cuda.Version / 1000)).str(),
                  (Start + "MINOR__=" + Twine(Cuda.Version % 1000 / 10)).str());
  append_values(Words, "-D__CUDACC_VER_BUILD__=" + Build,
                "-D__NVCC_DIAG_PRAGMA_SUPPORT__=1");
  if (Cuda.Version >= 12080)
    Words.emplace_back("-D__CUDACC_DEVICE_ATOMIC_BUILTINS__=1");
  if (Line.last("default-stream") == "per-thread")
    Words.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  addEach(Words, "-include", Line.all("include"));
  if (failsOnWarnings(Line))
    Words.emplace_back("-Werror");
  addFor(Words, Line, "ftemplate-depth", "-ftemplate-depth=%");
  addFor(Words, Line, "ftemplate-backtrace-limit",
         "-ftemplate-backtrace-limit=%");
  addFor(Words, Line, "g", "-g");
  addFor(Words, Line, "pg", "-pg");
  return Words;
}

Strings NvccFlags::forLink() const {
  Strings Words = passedOn();
  addFor(Words, Line, "O", "-O%");
  addFor(Words, Line, "w", "-w");
  addFor(Words, Line, "g", "-g");
  addFor(Words, Line, "pg", "-pg");
  addFor(Words, Line, "shared", "-shared");
  if (Line.has("r"))
    append_values(Words, "-r", "-nostdlib");
  return Words;
}

Strings NvccFlags::libraries() const {
  Strings Words = Line.words("Xlinker");
  if (!forwardsToCompiler(Line))
    append_range(Words, Line.Unknown);
  addJoined(Words, "-L", Line.all("L"));
  addJoined(Words, "-l", Line.all("l"));
  append_range(Words, toolkitLibraries());
  std::string Runtime = Line.last("cudart", "static");
  if (Line.has("r") || Runtime == "none")
    return Words;
  if (Line.last("cudadevrt") != "none")
    Words.emplace_back("-lcudadevrt");
  if (Runtime == "static")
    append_values(Words, "-lcudart_static", "-lrt", "-lpthread", "-ldl");
  else
    Words.emplace_back("-lcudart");
  return Words;
}

static bool isAnyOf(unsigned ID, std::initializer_list<opt::ID> IDs) {
  llvm::opt::Option Option = clang::getDriverOptTable().getOption(ID);
  return any_of(IDs, [&](opt::ID Each) { return Option.matches(Each); });
}

/// The device passes get the others too, since they must see the same source.
static bool tunesHostCode(unsigned ID) {
  return isAnyOf(ID, {opt::OPT_O_Group,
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
                      opt::OPT_finstrument_functions});
}

/// Clang has options of these names, but not these values or GCC's files. None
/// changes what a program computes.
static bool isOnlyGccs(StringRef Option) {
  return Option.starts_with("-fprofile-use") || Option.starts_with("-Wa,-a") ||
         is_contained({"-mtune=intel", "-fsanitize=bounds-strict"}, Option);
}

static void addHostOptions(Strings &Flags, ArrayRef<std::string> Rest,
                           bool IsGcc, Strings &Warnings) {
  while (!Rest.empty()) {
    auto [ID, Option] = takeClangOption(Rest);
    if (ID == opt::OPT_UNKNOWN || ID == opt::OPT_INVALID ||
        (IsGcc && isOnlyGccs(Option.front())))
      Warnings.push_back("Clang has no option '" + Option.front() +
                         "', so only C and C++ sources and the link get it");
    // The host compiler's linker could not read LLVM's bitcode, and the rest
    // are for the link.
    else if (isAnyOf(ID, {opt::OPT_flto_EQ, opt::OPT_INPUT, opt::OPT_Wl_COMMA,
                          opt::OPT_Xlinker, opt::OPT_l, opt::OPT_specs_EQ}))
      continue;
    // Clang calls it deprecated.
    else if (ID == opt::OPT_Ofast)
      addEach(Flags, "-Xarch_host", {"-O3", "-ffast-math"});
    else if (Option.size() == 1 && tunesHostCode(ID))
      addEach(Flags, "-Xarch_host", Option);
    else
      append_range(Flags, Option);
  }
}

static void addHostTraits(Strings &Flags, const HostTraits &Host) {
  if (Triple Its(Triple::normalize(Host.Triple));
      !Host.Triple.empty() &&
      Its.getArch() != Triple(sys::getDefaultTargetTriple()).getArch())
    Flags.push_back("--target=" + Host.Triple);
  // Its year ends as the standard's name does, and C++98's is 1997.
  if (unsigned Year = Host.Standard / 100; Year > 2000 && Year % 3 == 1)
    Flags.push_back("-std=gnu++" + utostr(Year % 100));
  // nvcc's front end has GNU's keywords under every standard.
  Flags.emplace_back("-fgnu-keywords");
  // Later releases of Clang put the declarations of some template parameters
  // into a name, which GCC does not.
  if (Host.IsGcc)
    Flags.emplace_back("-fclang-abi-compat=17");
  // GCC's -fopenmp implies this.
  if (Host.IsGcc && Host.OpenMP)
    Flags.emplace_back("-pthread");
  addJoined(Flags, "-D", Host.Definitions);
}

static void addArithmetic(Strings &Flags, const NvccLine &Line) {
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
  addEach(Flags, "-Xarch_device", Device);
}

static void addOptimization(Strings &Flags, const NvccLine &Line) {
  Strings Device = {"-O3"};
  if (debugsDevice(Line))
    Device = {"-O0", "-g"};
  else if (std::string Haste = Line.last("Ofc", "0"); Haste != "0")
    Device = {Haste == "min" ? "-O2" : "-O1"};
  if (!debugsDevice(Line) && (Line.has("G") || Line.has("lineinfo")))
    Device.emplace_back("-gline-tables-only");
  addEach(Flags, "-Xarch_device", Device);
}

static void addDiagnostics(Strings &Flags, const NvccLine &Line) {
  for (const std::string &Kind : Line.all("Werror"))
    if (StringRef Group =
            StringSwitch<StringRef>(Kind)
                .Case("reorder", "reorder-ctor")
                .Case("deprecated-declarations", Kind)
                .Case("cross-execution-space-call", "gpu-maybe-wrong-side")
                .Default("");
        !Group.empty())
      Flags.push_back(("-Werror=" + Group).str());
  auto Set = [&](StringRef Severity, StringRef Name) {
    for (StringRef Group : warningGroupsFor(Name))
      if (Severity.ends_with("suppress"))
        Flags.push_back(("-Wno-" + Group).str());
      else if (Severity.ends_with("error"))
        Flags.push_back(("-Werror=" + Group).str());
      else if (Severity.contains("warn"))
        Flags.push_back(("-W" + Group).str());
  };
  // As in --diag_suppress=177,550 or "--diag_warning 177".
  std::string Severity;
  for (StringRef Word : Line.words("Xcudafe")) {
    if (Word.starts_with("-")) {
      Severity = Word.starts_with("--diag_") ? Word.split('=').first : "";
      Word = Word.split('=').second;
    }
    Set(Severity, Word);
  }
  for (const auto &[Option, Value] : Line.Arguments)
    if (Option->Short.starts_with("diag-"))
      Set(Option->Short, Value);
}

static void addToolOptions(Strings &Flags, const NvccLine &Line) {
  Strings Ptxas, Nvlink;
  for (Strings *Tool : {&Ptxas, &Nvlink}) {
    if (failsOnWarnings(Line))
      Tool->emplace_back("--warning-as-error");
    addFor(*Tool, Line, "w", "-w");
    addFor(*Tool, Line, "res-usage", "-v");
  }
  append_range(Ptxas, Line.words("Xptxas"));
  if (Line.last("maxrregcount", "0") != "0")
    addFor(Ptxas, Line, "maxrregcount", "-maxrregcount=%");
  append_range(Nvlink, Line.words("Xnvlink"));
  if (debugsDevice(Line))
    Nvlink.emplace_back("-g");
  addEach(Flags, "-Xcuda-ptxas", Ptxas);
  addEach(Flags, "-Xcuda-fatbinary", Line.words("Xfatbin"));
  addEach(Flags, "-Xoffload-linker", Nvlink);
}

Strings NvccFlags::forClang(const HostTraits &Host, Strings &Warnings) const {
  Strings Flags;
  if (isRelocatable())
    Flags.emplace_back("-fgpu-rdc");
  append_range(Flags, Archs.flags());
  addHostTraits(Flags, Host);
  addHostOptions(Flags, forSource(InputKind::Cuda), Host.IsGcc, Warnings);
  // GCC's sanitizer libraries lack the functions that these checks call.
  if (Host.IsGcc && any_of(passedOn(), [](StringRef Word) {
        return Word.starts_with("-fsanitize=");
      }))
    append_values(Flags, "-fno-sanitize=function", "-Xarch_host",
                  "-mllvm=-tsan-instrument-memintrinsics=0");
  for (const auto &[Option, Value] : Line.Arguments)
    if (Option->Is == NvccOption::ForClang)
      for (StringRef Word : split(Option->Text, ' '))
        Flags.push_back(Word.consume_back("%") ? Word.str() + Value
                                               : Word.str());
  addDiagnostics(Flags, Line);
  append_range(Flags, Leniency);
  addOptimization(Flags, Line);
  addArithmetic(Flags, Line);
  addToolOptions(Flags, Line);
  return Flags;
}

NvccDialect NvccFlags::dialect() const {
  auto IsOn = [&](StringRef Name) {
    return Line.has(Name) ? Line.last(Name) == "true" : Cuda.Version >= 13000;
  };
  NvccDialect Dialect{
      .HasFastMath = Line.has("use_fast_math"),
      .HasStaticStubs = IsOn("static-global-template-stub") &&
                        (!isRelocatable() || Line.has("ewp")),
      .HidesEntities = IsOn("device-entity-has-hidden-visibility"),
      .LinksDeviceRuntime = Line.last("cudadevrt") != "none",
      .DictatesArchitectures = !Archs.isDefault() || Line.has("cubin"),
      .KeepsRelocatablePtx = Line.has("reloc-ptx"),
      .IsVerbose = Line.has("v")};
  if (Line.has("keep") || Line.has("save-temps"))
    Dialect.KeepFolder = Line.last("keep-dir");
  return Dialect;
}

} // namespace offload

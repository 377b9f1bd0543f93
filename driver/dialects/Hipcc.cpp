// hipcc passes its options on to Clang. It chooses languages by suffix, and has
// defaults and a few options of its own.

#include "driver/dialects/Dialect.h"
#include "driver/graph/Print.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/SdkIdentity.h"
#include "driver/toolchain/sdks/Sdks.h"
#include "support/files/Arguments.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

/// Nothing if \p Word is not one of hipcc's own.
static std::optional<Strings> forOwnOption(StringRef Word) {
  if (Word.consume_front("--amdgpu-target="))
    return Strings{("--offload-arch=" + Word).str()};
  if (Word.consume_front("--amdhsa-code-object-version="))
    return Strings{("-mcode-object-version=" + Word).str()};
  if (Word == "--genco")
    return Strings{"--offload-device-only", "-c"};
  if (Word == "-use_fast_math")
    return Strings{"-DHIP_FAST_MATH"};
  if (Word == "--hipcc-no-func-supp")
    return Strings{"-Xarch_device", "-mllvm=-amdgpu-early-inline-all=true",
                   "-Xarch_device", "-mllvm=-amdgpu-function-calls=false"};
  if (is_contained({"-use-sharedlib", "-use-staticlib", "--short-version",
                    "--cxxflags", "--ldflags"},
                   Word) ||
      Word.starts_with("--hipcc"))
    return Strings();
  return std::nullopt;
}

static StringRef languageOf(StringRef Input, bool OffloadsOpenMP) {
  StringRef Suffix = sys::path::extension(Input);
  bool TakesCxx = sys::Process::GetEnv("HIP_COMPILE_CXX_AS_HIP") != "0";
  if (Suffix == ".hip" || (TakesCxx && is_contained({".cu", ".cuh"}, Suffix)) ||
      (TakesCxx && !OffloadsOpenMP &&
       is_contained({".cpp", ".cxx", ".cc", ".C"}, Suffix)))
    return "hip";
  return Suffix == ".c" ? "c" : "";
}

static Strings clangsWords(ArrayRef<std::string> Rest) {
  bool OffloadsOpenMP = any_of(Rest, [](StringRef Word) {
    return Word.starts_with("-fopenmp-targets=");
  });
  bool IsForced = false;
  Strings Words;
  while (!Rest.empty()) {
    if (std::optional<Strings> Own = forOwnOption(Rest.front())) {
      append_range(Words, *Own);
      Rest = Rest.drop_front();
      continue;
    }
    auto [ID, Option] = takeClangOption(Rest);
    if (ID == opt::OPT_x)
      IsForced = !Option.back().ends_with("none");
    StringRef Language = ID == opt::OPT_INPUT && !IsForced
                             ? languageOf(Option.front(), OffloadsOpenMP)
                             : "";
    if (Language.empty())
      append_range(Words, Option);
    else
      append_values(Words, "-x", Language.str(), Option.front(), "-x", "none");
  }
  return Words;
}

/// hipcc's default is the machine's GPUs, and then Clang's.
static Strings defaultTargets(const CommandLine &Line) {
  Strings Targets = splitArchitectures(
      sys::Process::GetEnv("HCC_AMDGPU_TARGET").value_or(""));
  if (Targets.empty())
    Targets = installedGpus(Line, "amdgpu");
  // rocm_agent_enumerator lists the CPU under this name.
  erase(Targets, "gfx000");
  return Targets;
}

static bool hasInput(const CommandLine &Line,
                     std::initializer_list<StringRef> Suffixes) {
  return any_of(Line.Args.getAllArgValues(opt::OPT_INPUT),
                [&](StringRef Input) {
                  return is_contained(Suffixes, sys::path::extension(Input));
                });
}

static Strings compileDefaults(const CommandLine &Line, const RocmSdk &Rocm) {
  // Clang made this an error in release 19, and rocPRIM's older headers have
  // it.
  Strings Words = {"-Wno-missing-template-arg-list-after-template-kw"};
  // Clang gives HIP's headers to HIP sources alone.
  if ((!Line.HasHipSource || hasInput(Line, {".c"})) &&
      !Rocm.IncludeDir.empty() && Rocm.IncludeDir != "/usr/include")
    append_values(Words, "-isystem", Rocm.IncludeDir);
  if (!Line.HasHipSource && Line.Args.hasArg(opt::OPT_E))
    append_range(Words, sdkHeadersNotice());
  if (sys::Process::GetEnv("HIP_CLANG_HCC_COMPAT_MODE") == "1")
    Words.emplace_back("-D__HIP_HCC_COMPAT_MODE__=1");
  return Words;
}

static Strings linkDefaults() {
  Strings Words = {"--hip-link"};
  if (std::string Folder = sys::Process::GetEnv("HIP_LIB_PATH").value_or("");
      !Folder.empty())
    Words.push_back("-L" + Folder);
  return Words;
}

/// Says whether that is all that \p Typed asks for.
static bool answerQuestions(ArrayRef<std::string> Typed,
                            const CommandLine &Line, const RocmSdk &Rocm) {
  bool WantsCompile = is_contained(Typed, "--cxxflags"),
       WantsLink = is_contained(Typed, "--ldflags"),
       WantsNumber = is_contained(Typed, "--short-version");
  if (WantsNumber || Line.Args.hasArg(opt::OPT__version))
    outs() << (WantsNumber ? "" : "HIP version: ") << Rocm.FullVersion << '\n';
  Strings Flags;
  if (WantsCompile)
    Flags = compileDefaults(Line, Rocm);
  if (WantsLink)
    append_range(Flags, linkDefaults());
  if (WantsCompile || WantsLink)
    outs() << "-O3 " << join(Flags, " ") << '\n';
  outs().flush();
  return WantsNumber || WantsCompile || WantsLink;
}

Reading readHipcc(ArrayRef<std::string> Command) {
  if (std::string Platform = sys::Process::GetEnv("HIP_PLATFORM").value_or("");
      Platform == "nvidia" || Platform == "nvcc")
    return createStringError("HIP_PLATFORM is '" + Platform +
                             "', and only AMD's platform is supported");
  Expected<Strings> Typed = expandResponseFiles(Command.drop_front());
  if (!Typed)
    return Typed.takeError();
  auto Users = parseAs(Command.front(), clangsWords(*Typed));
  if (!Users)
    return Users.takeError();
  const CommandLine &Line = **Users;
  Sdks Installed(Line);
  if (answerQuestions(*Typed, Line, Installed.rocm()))
    return std::nullopt;

  bool Stops = Line.Args.hasArg(opt::OPT_Action_Group, opt::OPT_M, opt::OPT_MM);
  bool Links = !Stops && Line.Args.hasArg(opt::OPT_INPUT);
  bool Compiles = Line.HasHipSource || Stops ||
                  hasInput(Line, {".c", ".cpp", ".cxx", ".cc", ".C"});
  Strings Words = {"-Wno-unused-command-line-argument", "-O3"};
  if (Compiles)
    append_range(Words, compileDefaults(Line, Installed.rocm()));
  if (Links)
    append_range(Words, linkDefaults());
  append_range(Words, *Typed);
  if (Compiles)
    append_range(Words, wordsOfVariable("HIPCC_COMPILE_FLAGS_APPEND"));
  if (Links)
    append_range(Words, wordsOfVariable("HIPCC_LINK_FLAGS_APPEND"));
  Words = clangsWords(Words);
  if (Line.HasHipSource && Line.Archs.empty() &&
      none_of(Words, [](StringRef Word) {
        return Word.starts_with("--offload-arch=");
      }))
    if (Strings Targets = defaultTargets(Line); !Targets.empty())
      Words.insert(Words.begin(), "--offload-arch=" + join(Targets, ","));
  if (unsigned Verbosity = 0;
      to_integer(sys::Process::GetEnv("HIPCC_VERBOSE").value_or(""),
                 Verbosity) &&
      Verbosity % 2)
    printCommand(errs() << "hipcc-cmd: " << ownProgram("offload-clang++"),
                 Words, /*Quote=*/true);
  BuildRequest Asked;
  if (Error E = parseAs(Command.front(), Words).moveInto(Asked.Line))
    return E;
  return Asked;
}

} // namespace offload

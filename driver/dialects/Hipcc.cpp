// hipcc passes its options on to Clang. It chooses languages by suffix, and has
// defaults and a few options of its own.

#include "driver/dialects/Dialect.h"
#include "driver/toolchain/sdks/Sdks.h"
#include "support/files/Arguments.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

/// Nothing if \p Word is not one of hipcc's own.
static std::optional<Strings> translateOwn(StringRef Word) {
  if (Word.consume_front("--amdgpu-target="))
    return Strings{("--offload-arch=" + Word).str()};
  if (Word.consume_front("--amdhsa-code-object-version="))
    return Strings{("-mcode-object-version=" + Word).str()};
  if (Word == "--genco")
    return Strings{"--offload-device-only", "-c"};
  if (Word == "-use_fast_math")
    return Strings{"-DHIP_FAST_MATH"};
  if (Word == "-use-sharedlib" || Word.starts_with("--hipcc"))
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

static Expected<Strings> translateWords(ArrayRef<std::string> Rest) {
  bool OffloadsOpenMP = any_of(Rest, [](StringRef Word) {
    return Word.starts_with("-fopenmp-targets=");
  });
  bool IsForced = false;
  Strings Words;
  while (!Rest.empty()) {
    if (is_contained({"--cxxflags", "--ldflags", "-use-staticlib"},
                     Rest.front()))
      return createStringError("'" + Rest.front() + "' is not supported");
    if (std::optional<Strings> Own = translateOwn(Rest.front())) {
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
static std::string defaultTargets() {
  if (std::optional<std::string> Named =
          sys::Process::GetEnv("HCC_AMDGPU_TARGET"))
    return *Named;
  return installedGpus("amdgpu");
}

Expected<Translation> translateHipcc(ArrayRef<std::string> Args) {
  if (std::string Platform = sys::Process::GetEnv("HIP_PLATFORM").value_or("");
      Platform == "nvidia" || Platform == "nvcc")
    return createStringError("HIP_PLATFORM is '" + Platform +
                             "', and only AMD's platform is supported");
  Strings Words;
  if (Error E = expandResponseFiles(Args).moveInto(Words))
    return E;
  bool WantsShortVersion = is_contained(Words, "--short-version");
  erase(Words, "--short-version");
  if (Error E = translateWords(Words).moveInto(Words))
    return E;
  Words.insert(Words.begin(), driverPath());
  auto Parsed = CommandLine::parse(pointersTo(Words));
  if (!Parsed)
    return Parsed.takeError();
  const CommandLine &Line = **Parsed;

  Sdks Installed(Line);
  Translation Result;
  if (WantsShortVersion || Line.Args.hasArg(opt::OPT__version)) {
    Result.Text = formatv("{0}{1}\n", WantsShortVersion ? "" : "HIP version: ",
                          Installed.rocm().FullVersion);
    if (WantsShortVersion)
      return Result;
  }
  bool Links =
      !Line.Args.hasArg(opt::OPT_Action_Group, opt::OPT_M, opt::OPT_MM);
  auto HasInput = [&](std::initializer_list<StringRef> Suffixes) {
    return any_of(Line.Args.getAllArgValues(opt::OPT_INPUT),
                  [&](StringRef Input) {
                    return is_contained(Suffixes, sys::path::extension(Input));
                  });
  };
  bool Compiles = Line.HasHipSource || !Links ||
                  HasInput({".c", ".cpp", ".cxx", ".cc", ".C"});
  // Like hipcc's, these come before the user's.
  Strings Defaults = {"-Wno-unused-command-line-argument", "-O3"};
  if (Compiles)
    append_range(Defaults, wordsOfVariable("HIPCC_COMPILE_FLAGS_APPEND"));
  // Clang gives HIP's headers to HIP sources alone.
  if (Compiles && (!Line.HasHipSource || HasInput({".c"})))
    if (const std::string &Headers = Installed.rocm().IncludeDir;
        !Headers.empty() && Headers != "/usr/include")
      append_values(Defaults, "-isystem", Headers);
  if (Links && Line.Args.hasArg(opt::OPT_INPUT)) {
    Defaults.emplace_back("--hip-link");
    append_range(Defaults, wordsOfVariable("HIPCC_LINK_FLAGS_APPEND"));
  }
  if (Error E = translateWords(Defaults).moveInto(Defaults))
    return E;
  if (Line.HasHipSource && Line.Archs.empty() &&
      none_of(Defaults, [](StringRef Word) {
        return Word.starts_with("--offload-arch=");
      }))
    if (std::string Targets = defaultTargets(); !Targets.empty())
      Defaults.push_back("--offload-arch=" + Targets);
  Result.Commands = {Words};
  Result.Commands.front().insert(Result.Commands.front().begin() + 1,
                                 Defaults.begin(), Defaults.end());
  unsigned Verbosity = 0;
  if (to_integer(sys::Process::GetEnv("HIPCC_VERBOSE").value_or(""),
                 Verbosity) &&
      Verbosity % 2)
    Result.Echo = "hipcc-cmd:";
  return Result;
}

} // namespace offload

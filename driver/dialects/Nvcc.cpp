// Reads nvcc's phases and files as a request.

#include "driver/dialects/Dialect.h"
#include "driver/dialects/NvccAnswers.h"
#include "driver/dialects/Sccache.h"
#include "driver/graph/Print.h"
#include "driver/toolchain/HostCompiler.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/SdkIdentity.h"
#include "driver/toolchain/VendorTools.h"
#include "driver/toolchain/sdks/StandIn.h"
#include "support/files/PathText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

namespace {

/// Of several, nvcc stops at the first.
enum class LastPhase : uint8_t {
  Dependencies,
  Preprocess,
  Ptx,
  Cubin,
  FatBinary,
  Compile,
  DeviceLink,
  Archive,
  Link
};

class Reader {
public:
  Reader(const NvccLine &Line, const CommandLine &Own, const CudaSdk &Cuda)
      : Line(Line), Own(Own), Cuda(Cuda) {}
  Reading run(StringRef Release);

private:
  Error choosePhase();
  Error checkCombinations() const;
  Expected<InputKind> kindOf(StringRef Path) const;
  Error checkDeviceCode(const RequestedInput &Input, bool IsRelocatable) const;
  Expected<bool> goesToNvcc(StringRef Path) const;
  std::string inOutputFolder(const Twine &Name) const;
  void nameOutputs(RequestedInput &Input) const;
  Error readInputs(bool IsRelocatable);
  void readLastStep(const NvccFlags &Flags);
  void readCompilers(const NvccFlags &Flags);
  Error readOptions(const NvccFlags &Flags);
  bool linksDeviceCode() const {
    return !Line.has("nodlink") && Line.last("cudart") != "none";
  }
  bool usesLto() const { return Line.has("dlto") || Line.has("lto"); }
  bool has(InputKind Kind) const {
    return any_of(Asked.Inputs, [&](const RequestedInput &Each) {
      return Each.Kind == Kind && !Each.GoesToNvcc;
    });
  }

  const NvccLine &Line;
  const CommandLine &Own;
  const CudaSdk &Cuda;
  LastPhase Stop = LastPhase::Link;
  Product Emits = Product::Usual;
  StringRef NvccSuffix;
  BuildRequest Asked;
  Strings Warnings;
};

} // namespace

/// What -ccbin or NVCC_CCBIN names, or else gcc, or else we are.
static std::string hostCompiler(const NvccLine &Line) {
  std::string Named =
      Line.last("ccbin", sys::Process::GetEnv("NVCC_CCBIN").value_or(""));
  if (Named.empty())
    return canRun("gcc") ? "gcc" : ownProgram("offload-clang++");
  return sys::fs::is_directory(Named) ? Named + "/gcc" : Named;
}

/// nvcc links with the C++ driver of a compiler that has just one of these
/// names.
static std::string hostLinker(const NvccLine &Line) {
  std::string Path = hostCompiler(Line);
  StringRef Name = sys::path::filename(Path);
  if (Name == "gcc")
    return StringRef(Path).drop_back(2).str() + "++";
  return Name == "clang" ? Path + "++" : Path;
}

Error Reader::checkCombinations() const {
  std::string Rdc = Line.last("rdc");
  bool Writes = Line.has("MD") || Line.has("MMD");
  for (auto [Clashes, Names] :
       {std::pair(Line.has("dc") && Line.has("dw"), "'-dc' and '-dw'"),
        {Line.has("dc") && Rdc == "false", "'-dc' and '-rdc=false'"},
        {Line.has("dw") && Rdc == "true", "'-dw' and '-rdc=true'"},
        {Line.has("ewp") && (Rdc == "true" || Line.has("dc")),
         "'-ewp' and relocatable code"},
        {Line.has("dlink") && !linksDeviceCode(),
         "'-dlink' and either '-nodlink' or '-cudart none'"},
        {Line.has("lib") && (Line.has("run") || Line.has("link")),
         "'-lib' and a link"},
        {Writes && Line.has("E"), "'-MD' and '-E'"}})
    if (Clashes)
      return createStringError(Twine(Names) + " cannot be given together");
  if (Line.has("MF") && !Writes && Stop != LastPhase::Dependencies)
    return createStringError("'-MF' needs one of -M, -MM, -MD and -MMD");
  return Error::success();
}

Error Reader::choosePhase() {
  static constexpr std::pair<StringLiteral, LastPhase> Names[] = {
      {"M", LastPhase::Dependencies}, {"MM", LastPhase::Dependencies},
      {"E", LastPhase::Preprocess},   {"ptx", LastPhase::Ptx},
      {"cubin", LastPhase::Cubin},    {"fatbin", LastPhase::FatBinary},
      {"c", LastPhase::Compile},      {"dc", LastPhase::Compile},
      {"dw", LastPhase::Compile},     {"dlink", LastPhase::DeviceLink},
      {"lib", LastPhase::Archive}};
  for (auto [Name, Named] : Names)
    if (Line.has(Name))
      Stop = std::min(Stop, Named);
  // Only a source that is left to nvcc gets past checkSupported() with these.
  for (auto [Name, Suffix] : {std::pair("cuda", ".cu.cpp.ii"),
                              {"optix-ir", ".optixir"},
                              {"ltoir", ".ltoir"}})
    if (Line.has(Name) && Stop > LastPhase::Ptx) {
      Stop = LastPhase::Ptx;
      Asked.NvccPhase = std::string("-") + Name;
      NvccSuffix = Suffix;
    }
  if (Line.has("dlink") &&
      ((Stop == LastPhase::Ptx && usesLto()) || Stop == LastPhase::Cubin ||
       Stop == LastPhase::FatBinary)) {
    Emits = Stop == LastPhase::Ptx     ? Product::LinkedPtx
            : Stop == LastPhase::Cubin ? Product::LinkedCubin
                                       : Product::LinkedFatBinary;
    Stop = LastPhase::DeviceLink;
  } else if (Stop == LastPhase::DeviceLink) {
    Emits = Product::DeviceLink;
  } else if (Stop == LastPhase::FatBinary) {
    Emits = Product::FatBinary;
  } else if (Stop == LastPhase::Ptx || Stop == LastPhase::Cubin) {
    Emits = Product::Image;
  }
  static constexpr SourceGoal Goals[] = {
      SourceGoal::Dependencies, SourceGoal::Preprocessed, SourceGoal::Ptx,
      SourceGoal::Cubin,        SourceGoal::FatBinary,    SourceGoal::Object};
  Asked.Goal = Goals[static_cast<size_t>(std::min(Stop, LastPhase::Compile))];
  return checkCombinations();
}

Expected<InputKind> Reader::kindOf(StringRef Path) const {
  using enum InputKind;
  static const Regex IsLinkable(R"(\.(o|obj|a|lib|so(\.[0-9][^/.]*)*)$)");
  if (IsLinkable.match(Path))
    return Linkable;
  std::string Suffix =
      Line.has("x") ? "." + Line.last("x") : sys::path::extension(Path).str();
  static constexpr std::pair<StringLiteral, InputKind> Suffixes[] = {
      {".cu", Cuda},    {".c", C},         {".i", C},
      {".cc", Cxx},     {".cpp", Cxx},     {".cxx", Cxx},
      {".c++", Cxx},    {".C", Cxx},       {".ii", Cxx},
      {".ptx", Ptx},    {".cubin", Cubin}, {".fatbin", FatBinary},
      {".s", Assembly}, {".S", Assembly}};
  for (auto [Known, Kind] : Suffixes)
    if (Suffix == Known)
      return Kind;
  return createStringError("the suffix of '" + Path +
                           "' is not known; say what it is with -x");
}

Error Reader::checkDeviceCode(const RequestedInput &Input,
                              bool IsRelocatable) const {
  bool IsPtx = Input.Kind == InputKind::Ptx,
       IsImage = IsPtx || Input.Kind == InputKind::Cubin;
  if ((!IsImage && Input.Kind != InputKind::FatBinary) ||
      Stop == LastPhase::DeviceLink || (IsPtx && Stop == LastPhase::Cubin) ||
      (IsImage && (Stop == LastPhase::FatBinary ||
                   (Stop == LastPhase::Compile && IsRelocatable))))
    return Error::success();
  return createStringError("'" + Input.Path + "' is device code, which needs " +
                           (IsPtx ? "-cubin, " : "") +
                           (IsImage ? "-fatbin, -dc or " : "") + "-dlink");
}

Expected<bool> Reader::goesToNvcc(StringRef Path) const {
  Strings Lists = Own.NvccPatterns;
  Lists.push_back(sys::Process::GetEnv("OFFLOAD_CLANG_USE_NVCC").value_or(""));
  SmallString<128> Whole(Path);
  std::ignore = sys::fs::make_absolute(Whole);
  sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
  for (StringRef List : Lists) {
    for (StringRef Text : split(List, ',')) {
      Text = Text.trim();
      if (Text.empty())
        continue;
      Text.consume_front("./");
      // It may match any last part of the path.
      std::string Ending = (Text.starts_with("/") ? "" : "*/") + Text.str();
      Expected<GlobPattern> Pattern = GlobPattern::create(Ending);
      if (!Pattern)
        return createStringError("'" + Text + "' is not a pattern: " +
                                 toString(Pattern.takeError()));
      if (Pattern->match(Whole))
        return true;
    }
  }
  return false;
}

std::string Reader::inOutputFolder(const Twine &Name) const {
  SmallString<128> Path(Line.last("odir"));
  sys::path::append(Path, Name);
  return Path.str().str();
}

void Reader::nameOutputs(RequestedInput &Input) const {
  StringRef Stem = Input.Path == "-" ? "stdin" : sys::path::stem(Input.Path);
  static constexpr StringLiteral Suffixes[] = {"",       "",        ".ptx",
                                               ".cubin", ".fatbin", ".o"};
  if (Stop == LastPhase::Preprocess)
    Input.Output = Line.last("o", "-");
  else if (Stop != LastPhase::Dependencies && Stop <= LastPhase::Compile)
    Input.Output = Line.last(
        "o", inOutputFolder(
                 Stem + (NvccSuffix.empty()
                             ? StringRef(Suffixes[static_cast<size_t>(Stop)])
                             : NvccSuffix)));

  if (Asked.DependencyOptions.empty() || Input.Kind > InputKind::Cuda)
    return;
  std::string Object = inOutputFolder(Stem + ".o");
  if (Stop == LastPhase::Dependencies) {
    Input.DependencyFile = Line.last("o", Line.last("MF", "-"));
  } else {
    SmallString<128> Beside(Object = Line.last("o", Object));
    sys::path::replace_extension(Beside, "d");
    Input.DependencyFile = Line.last("MF", Beside);
  }
  Input.DependencyTarget = Line.last("MT", quoteForMake(Object));
}

Error Reader::readInputs(bool IsRelocatable) {
  for (StringRef Name : {"M", "MM", "MD", "MMD"})
    if (Line.has(Name) && Asked.DependencyOptions.empty())
      Asked.DependencyOptions = {("-" + Name).str()};
  if (Line.has("MP") && !Asked.DependencyOptions.empty())
    Asked.DependencyOptions.emplace_back("-MP");
  if (Line.Inputs.empty())
    return createStringError("no input files");
  if (Line.Inputs.size() > 1 && Line.has("o") && Stop <= LastPhase::Compile)
    return createStringError("'-o' cannot name the outputs of several inputs");
  for (const std::string &Path : Line.Inputs) {
    RequestedInput Input{Path};
    if (Error E = kindOf(Path).moveInto(Input.Kind))
      return E;
    if (Error E = checkDeviceCode(Input, IsRelocatable))
      return E;
    if (Input.Kind == InputKind::Cuda && usesLto() &&
        (Line.has("gencode") || Line.has("code")))
      return createStringError("to compile with '-gencode' or '-code', write "
                               "code=lto_80 or the like in place of '-dlto'");
    if (Input.Kind == InputKind::Cuda)
      if (Error E = goesToNvcc(Path).moveInto(Input.GoesToNvcc))
        return E;
    nameOutputs(Input);
    bool WantsDeviceCode =
        Stop >= LastPhase::Ptx && Stop <= LastPhase::FatBinary;
    if (Input.Kind == InputKind::Linkable
            ? Stop <= LastPhase::Compile
            : WantsDeviceCode && Input.Kind < InputKind::Cuda)
      Warnings.push_back("nothing is made of '" + Path + "'" +
                         (Input.Kind == InputKind::Linkable
                              ? ", since there is no link"
                              : ", which is not CUDA; add -x cu"));
    else
      Asked.Inputs.push_back(std::move(Input));
  }
  return Error::success();
}

static std::string asCommand(StringRef Program) {
  return ((Program.contains('/') ? "" : "./") + Program).str();
}

void Reader::readLastStep(const NvccFlags &Flags) {
  if (Emits == Product::LinkedCubin && Flags.Archs.isVirtual()) {
    Warnings.emplace_back(
        "no cubin is made, since no real architecture is named");
  } else if (Stop == LastPhase::Archive) {
    Asked.Archive = {Line.last("o", inOutputFolder("a.a")),
                     {Line.last("arbin", "ar"), "cr"}};
    append_range(Asked.Archive->Command, Line.words("Xarchive"));
  } else if (Stop == LastPhase::DeviceLink) {
    std::string Name = Emits == Product::LinkedPtx     ? "a_dlink.lto.ptx"
                       : Emits == Product::LinkedCubin ? "a_dlink.cubin"
                       : Emits == Product::LinkedFatBinary
                           ? "a_dlink.fatbin"
                           : inOutputFolder("a_dlink.o");
    // Nothing runs this link. It only says where the device code is.
    Asked.Link = {Line.last("o", Name), {"-shared"}, Flags.libraries()};
  } else if (Stop == LastPhase::Link) {
    Asked.Link = {Line.last("o", inOutputFolder("a.out")), Flags.forLink(),
                  Flags.libraries(), linksDeviceCode()};
    Asked.Link->Driver.insert(Asked.Link->Driver.begin(), hostLinker(Line));
    if (Line.has("run"))
      Asked.Run = {asCommand(Asked.Link->Output)};
  }
}

void Reader::readCompilers(const NvccFlags &Flags) {
  Asked.CCompiler = Asked.CxxCompiler = {hostCompiler(Line)};
  append_range(Asked.CCompiler, Flags.forSource(InputKind::C));
  append_range(Asked.CxxCompiler, Flags.forSource(InputKind::Cxx));
  // The variables' words are among those below.
  Asked.Nvcc = {"/usr/bin/env",       "-u",
                "NVCC_PREPEND_FLAGS", "-u",
                "NVCC_APPEND_FLAGS",  vendorsNvcc(Cuda)};
  append_range(Asked.Nvcc, Line.typedWithout([](const NvccOption &Option) {
    return Option.Is == NvccOption::Phase ||
           is_contained({"o", "odir", "x", "MD", "MMD", "MF", "MT", "MP", "v",
                         "dryrun", "run-args", "cuda", "optix-ir", "ltoir"},
                        Option.Short);
  }));
  if (Line.has("dc"))
    Asked.Nvcc.emplace_back("-rdc=true");
  if (Stop == LastPhase::Preprocess)
    for (Strings *Each : {&Asked.CCompiler, &Asked.CxxCompiler, &Asked.Nvcc})
      append_range(*Each, sdkHeadersNotice());
}

Error Reader::readOptions(const NvccFlags &Flags) {
  NvccDialect Dialect = Flags.dialect();
  if (has(InputKind::Cuda) || Asked.Link || has(InputKind::Ptx) ||
      has(InputKind::Cubin))
    if (Error E = askHostCompiler(Own, hostCompiler(Line), Flags.passedOn())
                      .moveInto(Dialect.Host))
      return E;
  Strings Said;
  Strings Words = Flags.forClang(Dialect.Host, Said);
  if (has(InputKind::Cuda))
    append_range(Warnings, Said);
  append_range(Words, Line.Own);
  // Clang's older driver makes objects in nvcc's format, which -dlink and the
  // host compiler can link. Only the new one makes one text of several passes.
  Words.emplace_back(Stop <= LastPhase::Preprocess ? "--offload-new-driver"
                                                   : "--no-offload-new-driver");
  // The link's -L is this toolkit's, so its tools must be too.
  append_values(Words, "--cuda-path=" + Cuda.Path,
                Stop == LastPhase::Preprocess ? "-E" : "-c");
  // The folder of intermediate files is named after this.
  std::string Output = Asked.Link             ? Asked.Link->Output
                       : Asked.Archive        ? Asked.Archive->Output
                       : Asked.Inputs.empty() ? ""
                                              : Asked.Inputs.front().Output;
  if (!Output.empty())
    append_values(Words, "-o", Output);
  if (Error E = parseAs(Own.Program, Words).moveInto(Asked.Line))
    return E;
  CommandLine &Parsed = *Asked.Line;
  Parsed.Nvcc = std::move(Dialect);
  Parsed.HasCudaSource = has(InputKind::Cuda);
  Parsed.KeepsWhole |= Emits == Product::LinkedPtx;
  if (Emits != Product::Usual)
    Parsed.Emits = Emits;
  if (Line.has("dryrun") && Parsed.Print == PlanFormat::None)
    Parsed.Print = PlanFormat::DryRun;
  return Error::success();
}

Reading Reader::run(StringRef Release) {
  if (Error E = choosePhase())
    return E;
  Expected<NvccArchitectures> Archs =
      NvccArchitectures::read(Line, Own, Cuda, Asked.Goal, Warnings);
  if (!Archs)
    return Archs.takeError();
  if (Archs->hasLto() && Line.has("G") && !Line.has("dopt"))
    return createStringError("with LTO, '-G' needs '-dopt on'");
  NvccFlags Flags{
      Line, Cuda, *Archs,
      Release.split('\n').first.rsplit('.').second.take_while(isDigit).str()};
  if (Line.has("v") || Line.has("dryrun"))
    printNvccVariables(errs(), Flags);

  // A lone file of no known kind is a program to run, which Meson quotes.
  if (Line.has("run") && Line.Inputs.size() == 1 &&
      !expectedToOptional(kindOf(Line.Inputs.front()))) {
    Asked.Run = {asCommand(StringRef(Line.Inputs.front()).trim('"'))};
  } else {
    if (Error E = readInputs(Flags.isRelocatable()))
      return E;
    readLastStep(Flags);
  }
  if (!Asked.Run.empty())
    append_range(Asked.Run, Line.words("run-args"));
  if (Asked.Link || Asked.Inputs.empty() ||
      !all_of(Asked.Inputs, std::mem_fn(&RequestedInput::GoesToNvcc)))
    if (Error E = Line.checkSupported())
      return E;
  readCompilers(Flags);
  if (Error E = readOptions(Flags))
    return E;
  for (const std::string &Warning : Warnings)
    if (!Line.has("w"))
      WithColor::warning(errs(), Own.Program) << Warning << '\n';
  if (Strings Command = wrapNvccCommand(Line, Asked); !Command.empty()) {
    printCommand(errs() << NvccPrompt, Command, /*Quote=*/true);
    return std::nullopt;
  }
  return std::move(Asked);
}

Reading readNvcc(ArrayRef<std::string> Command) {
  Expected<NvccLine> Line = NvccLine::parse(Command.drop_front());
  if (!Line)
    return Line.takeError();
  if (Line->has("h")) {
    printNvccHelp(outs());
    return std::nullopt;
  }
  // Like nvcc, we then belong to the toolkit that we are in.
  if (std::string Folder = standInOf(Command.front()); !Folder.empty())
    Line->Own.insert(Line->Own.begin(), "--cuda-path=" + Folder);
  BuildRequest OnlyOurs;
  if (Error E = parseAs(Command.front(), Line->Own).moveInto(OnlyOurs.Line))
    return E;
  const CommandLine &Own = *OnlyOurs.Line;
  if (Own.buildsNothing())
    return OnlyOurs;

  Sdks Installed(Own);
  const CudaSdk &Cuda = Installed.cuda();
  Expected<std::string> Release = Cuda.Problem.empty()
                                      ? cudaReleaseText(Own, Cuda)
                                      : createStringError(Twine(Cuda.Problem));
  if (!Release)
    return Release.takeError();
  if (Line->has("V")) {
    printNvccVersion(outs(), *Release);
    return std::nullopt;
  }
  if (Line->has("code-ls") || Line->has("arch-ls")) {
    Expected<Strings> Known = listCudaArchitectures(Own, Cuda);
    if (!Known)
      return Known.takeError();
    printArchitectures(outs(), *Line, *Known);
    return std::nullopt;
  }
  return Reader(*Line, Own, Cuda).run(*Release);
}

} // namespace offload

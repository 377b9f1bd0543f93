// Turns nvcc's phases into commands of the driver, the host compiler and ar.

#include "driver/dialects/Dialect.h"
#include "driver/dialects/NvccFlags.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/VendorTools.h"
#include "support/files/Arguments.h"
#include "support/process/Program.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

namespace {

class Translator {
public:
  Translator(const NvccLine &Line, const CudaSdk &Cuda)
      : Line(Line), Cuda(Cuda) {}
  Expected<Translation> run();

private:
  Error choosePhase();
  Error addFlags();
  bool hasGpu() const;
  bool is(std::initializer_list<StringRef> Phases) const {
    return is_contained(Phases, Phase);
  }
  StringRef languageOf(StringRef Input) const;
  std::string outputFor(StringRef Input, StringRef Suffix) const;
  void addDependencyFlags(Strings &Command, StringRef Source) const;
  void compile(const std::string &Source, const std::string &Output);
  Error compileEach();
  Strings compileForLink(const std::string &Output, bool KeepsCudaSources);
  Strings libraries() const;
  void link();

  const NvccLine &Line;
  const CudaSdk &Cuda;
  /// An option's short name.
  StringRef Phase = "link";
  bool IsRelocatable = false, UsesLto = false;
  /// The start of each of the driver's commands.
  Strings Driver;
  Translation Result;
};

} // namespace

Error Translator::choosePhase() {
  for (const auto &[Option, Value] : Line.Arguments) {
    StringRef Named = Option->Short;
    if (Named == "dc" || Named == "dw")
      Named = "c";
    if (Option->Is != NvccOption::Phase || Named == Phase ||
        (Named == "c" && Phase != "link"))
      continue;
    if (!is({"link", "c"}))
      return createStringError("'-" + Phase + "' and '-" + Named +
                               "' cannot be given together");
    Phase = Named;
  }
  UsesLto = asksForLto(Line) && !is({"ptx", "cubin", "fatbin"});
  IsRelocatable = Line.has("dc") || Line.last("rdc") == "true";
  UsesLto &= IsRelocatable;
  return Error::success();
}

bool Translator::hasGpu() const {
  return any_of(Line.ForClang,
                [](StringRef Word) {
                  return Word.starts_with("--offload-arch-tool=");
                }) ||
         !installedGpus("nvptx").empty();
}

Error Translator::addFlags() {
  Driver = {driverPath()};
  // The link's -L is this toolkit's, so its tools must be too.
  if (Cuda.Found && !Cuda.From.IsChosen && !Line.IsClangs)
    Driver.push_back("--cuda-path=" + Cuda.Path);
  append_range(Driver, Line.ForClang);
  // CMake reads the default architecture from the jobs that this prints.
  if (Line.has("v") && !Line.has("dryrun"))
    Driver.emplace_back("-v");
  Strings Flags, Archs;
  if (Error E = driverFlags(Line, Cuda, Result.Warnings).moveInto(Flags))
    return E;
  if (Error E = architectureFlags(Line, Cuda, IsRelocatable && Phase != "ptx")
                    .moveInto(Archs))
    return E;
  if (is_contained(Archs, NativeFlag) && !hasGpu()) {
    Result.Warnings.emplace_back(
        "'-arch=native' finds no GPU, so it has no effect");
    erase(Archs, NativeFlag);
  }
  append_range(Driver, Flags);
  append_range(Driver, Archs);
  if (Archs.empty() && !Line.IsClangs)
    Driver.emplace_back("--cuda-include-ptx=all");
  if (IsRelocatable)
    append_values(Driver, "-fgpu-rdc", "-D__CUDACC_RDC__");
  // Objects in nvcc's format can be linked by -dlink and the host compiler.
  if (UsesLto)
    Driver.emplace_back("-foffload-lto");
  else if (IsRelocatable && !Line.IsClangs)
    Driver.emplace_back("--no-offload-new-driver");
  return Error::success();
}

/// Empty for what only a linker reads.
StringRef Translator::languageOf(StringRef Input) const {
  StringRef Suffix = sys::path::extension(Input);
  if (is_contained({".o", ".obj", ".a", ".lib", ".so"}, Suffix) ||
      Input.contains(".so."))
    return "";
  std::string Forced = Line.last("x");
  if (Forced == "cu" || (Forced.empty() && Suffix == ".cu"))
    return "cuda";
  if (Forced == "c" || (Forced.empty() && Suffix == ".c"))
    return "c";
  return Forced == "c++" || is_contained({".cc", ".cpp", ".cxx", ".C"}, Suffix)
             ? "c++"
             : "unknown";
}

std::string Translator::outputFor(StringRef Input, StringRef Suffix) const {
  SmallString<128> Path(Line.last("odir"));
  sys::path::append(Path, sys::path::stem(Input) + Suffix);
  return Line.last("o", Path);
}

void Translator::addDependencyFlags(Strings &Command, StringRef Source) const {
  bool Lists = is({"M", "MM"});
  if (!Lists && !Line.has("MD") && !Line.has("MMD"))
    return;
  if (!Lists)
    Command.emplace_back(Line.has("MD") ? "-MD" : "-MMD");
  if (Line.has("MP"))
    Command.emplace_back("-MP");
  if (Line.has("MF"))
    append_values(Command, "-MF", Line.last("MF"));
  SmallString<128> Object(Line.last("odir"));
  sys::path::append(Object, sys::path::stem(Source) + ".o");
  if (Line.has("MT"))
    append_values(Command, "-MT", Line.last("MT"));
  else if (Lists)
    append_values(Command, "-MQ", Object.str().str());
}

/// \p Output is empty for standard output.
void Translator::compile(const std::string &Source, const std::string &Output) {
  StringRef Language = languageOf(Source);
  Strings Command = Driver;
  if (Language != "cuda") {
    Command = hostCompilerFlags(Line, Cuda, Language == "c++");
    Command.insert(Command.begin(), hostCompiler(Line));
  }
  if (is({"ptx", "cubin"}))
    Command.emplace_back("--offload-device-only");
  if (Phase == "fatbin")
    Command.emplace_back("--offload-emit=fatbin");
  Command.push_back(is({"E", "M", "MM"}) ? ("-" + Phase).str()
                    : Phase == "ptx"     ? "-S"
                                         : "-c");
  addDependencyFlags(Command, Source);
  append_values(Command, "-x", Language.str(), Source);
  if (!Output.empty())
    append_values(Command, "-o", Output);
  Result.Commands.push_back(std::move(Command));
}

Error Translator::compileEach() {
  Strings Sources;
  copy_if(Line.Inputs, std::back_inserter(Sources),
          [&](StringRef Each) { return !languageOf(Each).empty(); });
  if (Sources.empty())
    return createStringError("there is no source to compile");
  if (Sources.size() > 1 && Line.has("o"))
    return createStringError("'-o' cannot name the outputs of several sources");
  for (const std::string &Source : Sources) {
    if (is({"ptx", "cubin", "fatbin"}) && languageOf(Source) != "cuda")
      return createStringError("'-" + Phase + "' takes CUDA sources, and '" +
                               Source + "' is not one; add -x cu");
    compile(Source,
            is({"E", "M", "MM"})
                ? Line.last("o")
                : outputFor(Source, Phase == "c" ? ".o" : ("." + Phase).str()));
  }
  return Error::success();
}

/// Returns the link's inputs. A fixed name keeps an object's code cached.
Strings Translator::compileForLink(const std::string &Output,
                                   bool KeepsCudaSources) {
  Strings Inputs;
  for (auto [Index, Input] : enumerate(Line.Inputs)) {
    StringRef Language = languageOf(Input);
    if (Language.empty()) {
      Inputs.push_back(Input);
    } else if (Language == "cuda" && KeepsCudaSources) {
      append_values(Inputs, "-x", "cuda", Input, "-x", "none");
    } else {
      SmallString<128> Path(Output);
      if (StringRef(Output).starts_with("/dev/"))
        sys::fs::createUniquePath("offload-nvcc-%%%%%%%%", Path,
                                  /*MakeAbsolute=*/true);
      Inputs.push_back(
          formatv("{0}-{1}-{2}.o", Path, Index, sys::path::stem(Input)));
      Result.Temporaries.push_back(Inputs.back());
      compile(Input, Inputs.back());
    }
  }
  return Inputs;
}

Strings Translator::libraries() const {
  Strings Words;
  for (const std::string &Folder : Line.all("L"))
    Words.push_back("-L" + Folder);
  if (!Cuda.LibraryDir.empty())
    append_values(Words, "-L" + Cuda.LibraryDir + "/stubs",
                  "-L" + Cuda.LibraryDir);
  if (!Cuda.MathDir.empty())
    Words.push_back("-L" + Cuda.MathDir + "/lib64");
  Strings Folders = Line.all("L");
  std::string Listed = sys::Process::GetEnv("LIBRARY_PATH").value_or("");
  for (StringRef Folder : split(Listed, ':'))
    Folders.push_back(Folder.str());
  for (const std::string &Name : Line.all("l")) {
    // -dlink cannot know which of the user's members the host link will take.
    bool IsWhole = Phase == "dlink" &&
                   none_of(std::array{"cu", "nv"},
                           [&](StringRef Start) {
                             return StringRef(Name).starts_with(Start) &&
                                    sys::fs::exists(Cuda.LibraryDir + "/lib" +
                                                    Name + ".a");
                           }) &&
                   any_of(Folders, [&](const std::string &Folder) {
                     return sys::fs::exists(Folder + "/lib" + Name + ".a");
                   });
    if (IsWhole)
      append_values(Words, "-Wl,--whole-archive", "-l:lib" + Name + ".a",
                    "-Wl,--no-whole-archive");
    // LLVM's OpenMP runtime serves GCC's code too, and two would each run a
    // loop in full.
    else if (Name == "gomp" && Phase != "dlink")
      append_values(Words, "-L" + llvmLibraryDir(), "-lomp");
    else if (Phase != "dlink" ||
             sys::fs::exists(Cuda.LibraryDir + "/lib" + Name + ".a"))
      Words.push_back("-l" + Name);
  }
  return Words;
}

void Translator::link() {
  std::string Output = outputFor(Phase == "dlink" ? "a_dlink" : "a",
                                 Phase == "dlink" ? ".o" : ".out");
  Strings Inputs =
      compileForLink(Output, Phase != "dlink" && (!IsRelocatable || UsesLto));
  Strings Command = Driver;
  if (Phase == "dlink") {
    append_values(Command, "--offload-emit=device-link", "-shared",
                  "-Wl,--whole-archive");
    append_range(Command, Inputs);
    Command.emplace_back("-Wl,--no-whole-archive");
    append_range(Command, libraries());
  } else {
    if (Line.has("r"))
      append_values(Command, "--offload-link", "-r");
    else if (Line.has("shared"))
      Command.emplace_back("-shared");
    append_values(Command, "-fno-rtlib-add-rpath", "-Wl,--start-group");
    append_range(Command, Inputs);
    for (const std::string &Word : Line.words("Xlinker"))
      append_values(Command, "-Xlinker", Word);
    append_range(Command, libraries());
    if (!Line.has("r"))
      append_range(Command, hostCompilerLibraries(Line));
    std::string Runtime =
        Line.has("r") ? "none" : Line.last("cudart", "static");
    if (Runtime == "static")
      append_values(Command, "-lcudadevrt", "-lcudart_static", "-lrt",
                    "-lpthread", "-ldl");
    else if (Runtime == "shared")
      append_values(Command, "-lcudadevrt", "-lcudart");
    Command.emplace_back("-Wl,--end-group");
  }
  addDependencyFlags(Command, Output);
  append_values(Command, "-o", Output);
  Result.Commands.push_back(std::move(Command));
}

Expected<Translation> Translator::run() {
  Result.IsDryRun = Line.has("dryrun");
  if (Result.IsDryRun || Line.has("v"))
    Result.Echo = "#$";
  if (Error E = choosePhase())
    return E;
  if (Error E = addFlags())
    return E;
  if (Line.IsClangs) {
    if (Line.has("dc"))
      Driver.emplace_back("-c");
    else if (!is({"link", "c"}))
      return createStringError("'-" + Phase +
                               "' cannot be given among Clang's options");
    Result.Commands = {Driver};
    return Result;
  }
  if (Line.Inputs.empty() && (Phase != "dlink" || !Line.has("l")))
    return createStringError("no input files");

  // A lone file of no known kind is a program to run, which Meson quotes.
  bool OnlyRuns = Phase == "run" && Line.Inputs.size() == 1 &&
                  languageOf(Line.Inputs.front()) == "unknown";
  for (const std::string &Input : Line.Inputs) {
    if (languageOf(Input) != "unknown" || OnlyRuns)
      continue;
    if (is_contained({".ptx", ".cubin", ".fatbin"},
                     sys::path::extension(Input)))
      return createStringError(
          "'" + Input +
          "' is device code, which is not supported as an input; give it to "
          "nvcc, and link the object that it makes");
    return createStringError("the suffix of '" + Input +
                             "' is not known; say what it is with -x");
  }
  if (Phase == "lib") {
    std::string Output = outputFor("a", ".a");
    Strings Command = {Line.last("arbin", "ar"), "qcs"};
    append_range(Command, Line.words("Xarchive"));
    Command.push_back(Output);
    append_range(Command, compileForLink(Output, /*KeepsCudaSources=*/false));
    Result.Stale = {Output};
    Result.Commands.push_back(std::move(Command));
  } else if (!is({"link", "run", "dlink"})) {
    if (Error E = compileEach())
      return E;
  } else if (!OnlyRuns) {
    link();
  }
  if (Phase == "run") {
    SmallString<128> Program(
        OnlyRuns ? StringRef(Line.Inputs.front()).trim('"').str()
                 : outputFor("a", ".out"));
    std::ignore = sys::fs::make_absolute(Program);
    append_range(Result.Commands.emplace_back(Strings{Program.str().str()}),
                 Line.words("run-args"));
  }
  return Result;
}

static std::string helpText() {
  std::string Text = "USAGE: offload-nvcc [options] file...\n\nTakes nvcc's "
                     "options, and builds with offload-clang. The options that "
                     "start with\n--offload- work too.\n\n";
  for (const NvccOption &Each : nvccOptions())
    Text += formatv("--{0} (-{1}){2}\n", Each.Long, Each.Short,
                    Each.Is == NvccOption::NoEffect ? ": no effect"
                    : Each.Is == NvccOption::Refused
                        ? ": not supported: " + Each.Text.str()
                        : "");
  return Text;
}

/// Tools look for the toolkit's "release 13.0, V13.0.88", and Meson takes all
/// that follows the last V. CMake takes "clang version" to mean Clang.
static Expected<std::string> versionText(const CudaSdk &Cuda) {
  Captured Theirs = runProgram({cudaTool(Cuda, "ptxas"), "--version"});
  size_t At = Theirs.Err.find("Cuda compilation tools");
  if (!Theirs.succeeded() || At == std::string::npos)
    return createStringError(CudaNotFound);
  return "offload-nvcc: offload-clang " OFFLOAD_VERSION
         ", on clang version " CLANG_VERSION_STRING "\n" +
         Theirs.Err.substr(At);
}

static Expected<std::string> listText(const NvccLine &Line,
                                      const CudaSdk &Cuda) {
  Expected<Strings> Numbers = listArchitectures(Cuda);
  if (!Numbers)
    return Numbers.takeError();
  const char *Form = !Line.has("arch-ls")   ? "sm_{0}\n"
                     : !Line.has("code-ls") ? "compute_{0}\n"
                                            : "arch=compute_{0},code=sm_{0}\n";
  std::string Text;
  for (const std::string &Each : *Numbers)
    Text += formatv(Form, Each);
  return Text;
}

Expected<Translation> translateNvcc(ArrayRef<std::string> Args) {
  Expected<NvccLine> Line = NvccLine::parse(Args);
  if (!Line)
    return Line.takeError();
  Strings Plain = {driverPath()};
  append_range(Plain, Line->ForClang);
  if (Line->IsClangs && Line->Arguments.empty())
    return Translation{{Plain}};
  auto Clangs = CommandLine::parse(pointersTo(Plain));
  if (!Clangs)
    return Clangs.takeError();
  Sdks Installed(**Clangs);
  const CudaSdk &Cuda = Installed.cuda();
  if (Line->has("h"))
    return Translation{.Text = helpText()};
  if (Cuda.From.IsChosen && !Cuda.Found && !Line->IsClangs)
    return createStringError(Twine(Cuda.Problem));
  if (Line->has("V") || Line->has("code-ls") || Line->has("arch-ls")) {
    Translation Answer;
    if (Error E = (Line->has("V") ? versionText(Cuda) : listText(*Line, Cuda))
                      .moveInto(Answer.Text))
      return E;
    return Answer;
  }
  return Translator(*Line, Cuda).run();
}

} // namespace offload

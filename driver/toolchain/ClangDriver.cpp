#include "driver/toolchain/ClangDriver.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/OpenMPRuntime.h"
#include "support/files/Arguments.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Tool.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace clang::driver;

namespace offload {
namespace {

/// Clang's driver repeats itself for each pass and architecture.
class OncePrinter : public clang::TextDiagnosticPrinter {
public:
  OncePrinter(StringRef Program, clang::DiagnosticOptions &Options)
      : TextDiagnosticPrinter(errs(), Options), Program(Program) {
    setPrefix(Program.str());
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    SmallString<128> Text;
    Info.FormatDiagnostic(Text);
    if (!Printed.insert(Text).second)
      return;
    if (Info.getID() !=
        clang::diag::err_drv_omp_offload_target_missingbcruntime)
      return TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
    WithColor::error(errs(), Program)
        << "cannot find OpenMP's device runtime, " << Info.getArgStdStr(0)
        << "; " << openMPRuntimeCure() << '\n';
  }

private:
  std::string Program;
  StringSet<> Printed;
};

} // namespace

char AlreadyReported::ID;
void AlreadyReported::log(raw_ostream &Out) const { Out << "Clang failed"; }
std::error_code AlreadyReported::convertToErrorCode() const {
  return inconvertibleErrorCode();
}

bool ClangCommand::runs(StringRef Tool) const {
  return sys::path::filename(Command[0]).starts_with(Tool);
}

bool ClangCommand::has(StringRef Arg) const {
  return is_contained(Command, Arg);
}

std::string *ClangCommand::valueOf(StringRef Flag) {
  auto At = find(Command, Flag);
  return Command.end() - At >= 2 ? &At[1] : nullptr;
}

Strings ClangCommand::valuesJoinedTo(StringRef Prefix) const {
  Strings Values;
  for (StringRef Arg : Command)
    if (Arg.consume_front(Prefix))
      Values.push_back(Arg.str());
  return Values;
}

struct ClangDriver::State {
  Strings Args;

  std::unique_ptr<clang::DiagnosticOptions> Options;
  std::unique_ptr<clang::DiagnosticsEngine> Diags;
  std::unique_ptr<Driver> Clang;
  std::unique_ptr<Compilation> Plan;
};

ClangDriver::ClangDriver(std::unique_ptr<State> Held) : Held(std::move(Held)) {}
ClangDriver::~ClangDriver() = default;

/// Whether the variable \p Name asks for a report. NAME_FILE says where to.
static bool wantsReport(const Twine &Name, std::string &File) {
  if (!sys::Process::GetEnv(Name.str()))
    return false;
  File = sys::Process::GetEnv((Name + "_FILE").str()).value_or("");
  return true;
}

static void readHeaderVariables(Driver &Clang) {
  using namespace clang;
  if (wantsReport("CC_PRINT_HEADERS", Clang.CCPrintHeadersFilename)) {
    Clang.CCPrintHeadersFormat = HIFMT_Textual;
    return;
  }
  std::string Format =
      sys::Process::GetEnv("CC_PRINT_HEADERS_FORMAT").value_or("");
  if (Format.empty())
    return;
  Clang.CCPrintHeadersFilename =
      sys::Process::GetEnv("CC_PRINT_HEADERS_FILE").value_or("");
  Clang.CCPrintHeadersFormat = stringToHeaderIncludeFormatKind(Format.c_str());
  std::optional<std::string> Filter =
      sys::Process::GetEnv("CC_PRINT_HEADERS_FILTERING");
  if (Clang.CCPrintHeadersFormat == HIFMT_None)
    Clang.Diag(diag::err_drv_print_header_env_var) << 0 << Format;
  else if (!Filter)
    Clang.Diag(diag::err_drv_print_header_env_var_invalid_format) << Format;
  else if (!stringToHeaderIncludeFiltering(Filter->c_str(),
                                           Clang.CCPrintHeadersFiltering))
    Clang.Diag(diag::err_drv_print_header_env_var) << 1 << *Filter;
  else if ((Clang.CCPrintHeadersFormat == HIFMT_Textual) !=
           (Clang.CCPrintHeadersFiltering == HIFIL_None))
    Clang.Diag(diag::err_drv_print_header_env_var_combination)
        << Format << *Filter;
}

/// The clang program reads these, and its library does not.
static void readReportVariables(Driver &Clang) {
  readHeaderVariables(Clang);
  Clang.CCPrintOptions =
      wantsReport("CC_PRINT_OPTIONS", Clang.CCPrintOptionsFilename);
  Clang.CCLogDiagnostics =
      wantsReport("CC_LOG_DIAGNOSTICS", Clang.CCLogDiagnosticsFilename);
  Clang.CCPrintProcessStats =
      wantsReport("CC_PRINT_PROC_STAT", Clang.CCPrintStatReportFilename);
  Clang.CCPrintInternalStats = wantsReport(
      "CC_PRINT_INTERNAL_STAT", Clang.CCPrintInternalStatReportFilename);
}

Expected<std::unique_ptr<ClangDriver>>
ClangDriver::create(StringRef Program, ArrayRef<std::string> Args,
                    Purpose Why) {
  auto Held = std::make_unique<State>();
  Held->Args = Args;
  ParsedClangName Name = ToolChain::getTargetAndModeFromProgramName(Program);
  // Clang would read offload.cfg in place of the target's configuration file.
  if (!Name.TargetIsValid)
    Name.TargetPrefix.clear();
  SmallVector<const char *, 0> Argv = {clangPath().c_str()};
  if (Name.DriverMode)
    Argv.push_back(Name.DriverMode);
  if (Why == Purpose::Query)
    Argv.push_back("-w");
  append_range(Argv, pointersTo(Held->Args));

  Held->Options = clang::CreateAndPopulateDiagOpts(Argv);
  Held->Options->DiagnosticSuppressionMappingsFile.clear();
  auto Printer = std::make_unique<OncePrinter>(Program, *Held->Options);
  Held->Diags = std::make_unique<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), *Held->Options, Printer.release());
  Held->Clang = std::make_unique<Driver>(
      clangPath(), sys::getDefaultTargetTriple(), *Held->Diags);
  clang::ProcessWarningOptions(*Held->Diags, *Held->Options,
                               Held->Clang->getVFS(), /*ReportDiags=*/false);
  Held->Clang->Name = Program;
  Held->Clang->setTargetAndMode(Name);
  Held->Clang->setCheckInputsExist(Why == Purpose::User);
  readReportVariables(*Held->Clang);
  if (Held->Diags->hasErrorOccurred())
    return make_error<AlreadyReported>();
  // Setting this makes Clang plan a lone compile as a call. run() fills it in.
  static constexpr auto Placeholder = [](SmallVectorImpl<const char *> &) {
    return 1;
  };
  if (!is_contained(Args, "-fno-integrated-cc1"))
    Held->Clang->CC1Main = Placeholder;

  Held->Plan.reset(Held->Clang->BuildCompilation(Argv));
  if (!Held->Plan || Held->Plan->containsError() ||
      Held->Diags->hasErrorOccurred())
    return make_error<AlreadyReported>();
  return std::unique_ptr<ClangDriver>(new ClangDriver(std::move(Held)));
}

static OffloadKind toObjectKind(unsigned Kind) {
  switch (Kind) {
  case Action::OFK_Cuda:
    return object::OFK_Cuda;
  case Action::OFK_HIP:
    return object::OFK_HIP;
  case Action::OFK_OpenMP:
    return object::OFK_OpenMP;
  case Action::OFK_SYCL:
    return object::OFK_SYCL;
  default:
    return object::OFK_None;
  }
}

static JobKind kindOf(const ClangCommand &Value, const Action &Source) {
  if (Value.Command.size() > 1 && Value.Command[1] == "-cc1")
    return JobKind::Compile;
  if (Value.runs("clang-offload-bundler"))
    return Value.has("-unbundle") ? JobKind::Unbundle : JobKind::Bundle;
  if (Value.runs("fatbinary"))
    return JobKind::Bundle;
  switch (Source.getKind()) {
  case Action::AssembleJobClass:
    return JobKind::Assemble;
  case Action::OffloadPackagerJobClass:
    return JobKind::Package;
  case Action::StaticLibJobClass:
    return JobKind::Archive;
  case Action::LinkJobClass:
  case Action::LinkerWrapperJobClass:
    return Value.onDevice() || Source.getType() == types::TY_HIP_FATBIN
               ? JobKind::DeviceLink
               : JobKind::HostLink;
  default:
    return JobKind::Other;
  }
}

static ClangCommand toValue(Command &Original) {
  const Action &Source = Original.getSource();
  ClangCommand Value;
  JobOutline &Work = Value.Work;
  Value.Command.emplace_back(Original.getExecutable());
  append_range(Value.Command, Original.getArguments());
  for (const InputInfo &Input : Original.getInputInfos()) {
    Work.Inputs.emplace_back(Input.getFilename());
    if (Value.Source.empty() && Input.getBaseInput())
      Value.Source = Input.getBaseInput();
  }
  // Clang does not record what a bundler reads.
  if (Work.Inputs.empty() && Value.runs("clang-offload-bundler"))
    Work.Inputs = Value.valuesJoinedTo("-input=");
  Work.Outputs = Original.getOutputFilenames();
  Value.TakesResponseFile = Original.getResponseFileSupport().ResponseKind ==
                            ResponseFileSupport::RF_Full;

  Work.Target.Kind = toObjectKind(Source.getOffloadingDeviceKind());
  Work.Target.Triple = Original.getCreator().getToolChain().getTripleString();
  if (Value.onDevice() && Source.getOffloadingArch())
#if LLVM_VERSION_MAJOR >= 23
    Work.Target.Arch = Source.getOffloadingArch().ArchName;
#else
    Work.Target.Arch = Source.getOffloadingArch();
#endif
  Value.OffloadKinds = Work.Target.Kind;
  for (Action::OffloadKind Kind :
       {Action::OFK_Cuda, Action::OFK_HIP, Action::OFK_OpenMP})
    if (Source.isHostOffloading(Kind))
      Value.OffloadKinds |= toObjectKind(Kind);
  Value.WritesBitcode = Value.has("-emit-llvm-bc");
  Work.Kind = kindOf(Value, Source);
  return Value;
}

std::vector<ClangCommand> ClangDriver::commands() const {
  std::vector<ClangCommand> Values;
  for (Command &Original : Held->Plan->getJobs())
    Values.push_back(toValue(Original));
  return Values;
}

const Strings &ClangDriver::arguments() const { return Held->Args; }

LogRequest ClangDriver::logRequest() const {
  const Driver &Clang = *Held->Clang;
  LogRequest Log;
  if (Clang.CCPrintOptions)
    Log.Commands = Clang.CCPrintOptionsFilename;
  if (Clang.CCPrintProcessStats)
    Log.Usage = Clang.CCPrintStatReportFilename;
  return Log;
}

Strings ClangDriver::temporaryFiles() const {
  return {Held->Plan->getTempFiles().begin(), Held->Plan->getTempFiles().end()};
}

int ClangDriver::run(function_ref<int(ArrayRef<const char *>)> Frontend) {
  auto Call = [&](SmallVectorImpl<const char *> &Argv) {
    if (StringRef(Argv[1]) == "-cc1")
      return Frontend(ArrayRef(Argv).drop_front(2));
    // The assembler, -cc1as, is in the clang program alone.
    return sys::ExecuteAndWait(
        clangPath(), SmallVector<StringRef>(Argv.begin(), Argv.end()));
  };
  Driver &Clang = *Held->Clang;
  if (Clang.CC1Main)
    Clang.CC1Main = Call;
  CrashRecoveryContext::Enable();

  SmallVector<std::pair<int, const Command *>> Failures;
  int Status = Clang.ExecuteCompilation(*Held->Plan, Failures);
  if (Failures.empty())
    return Status;
  auto [Code, Failed] = Failures.front();
  constexpr int InternalError = 70, FirstSignal = 129;
  if (Code < 0 || Code == InternalError || Code >= FirstSignal)
    Clang.maybeGenerateCompilationDiagnostics(Driver::CommandStatus::Crash,
                                              Driver::ReproLevel::OnCrash,
                                              *Held->Plan, *Failed);
  return Code > 0 ? Code : 1;
}

void ClangDriver::print() const {
  Held->Clang->PrintVersion(*Held->Plan, errs());
  for (Command &Each : Held->Plan->getJobs())
    Each.Command::Print(errs(), "\n", /*Quote=*/true);
}

} // namespace offload

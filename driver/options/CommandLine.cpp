#include "driver/options/CommandLine.h"
#include "bundler/DeviceTarget.h"
#include "bundler/files/Text.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using llvm::opt::Arg;
namespace types = clang::driver::types;

namespace offload {

const char *const OwnOptionsHelp =
    R"(OFFLOAD-CLANG OPTIONS:
  --offload-jobs=<n>      Run at most <n> jobs at once (also -parallel-jobs=<n>)
  --offload-plan=<format> Print the graph of jobs as json or dot, and run none
  --offload-trace=<file>  Write a timeline of the jobs, which Perfetto opens
  --offload-explain       Say for each job whether it was reused, or why not
  --offload-shortcuts=<list>
                          Allow only these of cache, preamble and parse; none
                          gives the plain path, and check runs both paths and
                          fails if they differ
  --offload-cache-stats   Print the cache's size and counts, and compile nothing
  --offload-cache-clear   Empty the cache, and compile nothing
  --offload-launcher=<command>
                          Run backends and parts of links through a command
                          such as srun, on machines that share the build folder
  --offload-doctor        Check the SDKs, the linkers and the cache, and try a
                          tiny build of each kind
  --offload-verify=<mode> Make a kernel or variable that would not register an
                          error (the default), or only warn
  --offload-drop-unused   Link no HIP variable that neither side uses
  --offload-whole-program Optimize and compile a device link in one piece
  --offload-link -r       Finish the device link, and write a host-only object
  -###                    Print every job as a shell command, and run none

)";

static constexpr StringLiteral PlanFlag = "--offload-plan";
static constexpr StringLiteral TraceFlag = "--offload-trace";
static constexpr StringLiteral VerifyFlag = "--offload-verify";
static constexpr StringLiteral ShortcutsFlag = "--offload-shortcuts";
static constexpr StringLiteral LauncherFlag = "--offload-launcher";
static constexpr StringLiteral JobsFlags[] = {"--offload-jobs",
                                              "-parallel-jobs"};

/// The member that an option without a value sets, or null.
static bool CommandLine::*switchNamed(StringRef Name) {
  return StringSwitch<bool CommandLine::*>(Name)
      .Case("--offload-drop-unused", &CommandLine::DropsUnused)
      .Case("--offload-whole-program", &CommandLine::LinksWhole)
      .Case("--offload-explain", &CommandLine::Explains)
      .Case("--offload-cache-stats", &CommandLine::ShowsCache)
      .Case("--offload-cache-clear", &CommandLine::ClearsCache)
      .Case("--offload-doctor", &CommandLine::WantsDoctor)
      .Default(nullptr);
}

static Expected<Shortcuts> parseShortcuts(StringRef Text) {
  SmallVector<StringRef> Names;
  SplitString(Text.split('=').second, Names, ",; \t\r\n");
  if (Names.empty() || !all_of(Names, [](StringRef Name) {
        return is_contained(
            {"all", "none", "cache", "preamble", "parse", "check"}, Name);
      }))
    return createStringError(
        "invalid value in '" + Text +
        "'; it takes all, none, check, or some of cache, preamble and parse");
  bool Checks = is_contained(Names, "check");
  erase(Names, "check");
  auto Has = [&](StringRef Name) {
    return Names.empty() || is_contained(Names, Name) ||
           is_contained(Names, "all");
  };
  return Shortcuts{Has("cache"), Has("preamble"), Has("parse"), Checks};
}

Strings architecturesIn(const Arg &Option) {
  Strings Archs;
  for (StringRef List : Option.getValues())
    append_range(Archs, splitArchitectures(List));
  return Archs;
}

Strings CommandLine::words(const Arg &Option) const {
  using Class = llvm::opt::Option;
  const Arg &Typed = Option.getAlias() ? *Option.getAlias() : Option;
  unsigned First = Typed.getIndex(), Count = 1;
  bool Bare = Typed.getSpelling() == Args.getArgString(First);
  switch (Typed.getOption().getKind()) {
  case Class::SeparateClass:
  case Class::JoinedAndSeparateClass:
    Count = 2;
    break;
  case Class::JoinedOrSeparateClass:
    Count = Bare ? 2 : 1;
    break;
  case Class::MultiArgClass:
    Count = 1 + Typed.getOption().getNumArgs();
    break;
  case Class::RemainingArgsClass:
  case Class::RemainingArgsJoinedClass:
    Count = Args.getNumInputArgStrings() - First;
    break;
  default:
    break;
  }
  Strings Words;
  for (unsigned Index = First; Index < First + Count; ++Index)
    Words.emplace_back(Args.getArgString(Index));
  return Words;
}

bool CommandLine::isOurs(const Arg &Option) const {
  StringRef Name =
      StringRef(Args.getArgString(Option.getIndex())).split('=').first;
  return is_contained(
             {PlanFlag, TraceFlag, VerifyFlag, ShortcutsFlag, LauncherFlag},
             Name) ||
         switchNamed(Name) || is_contained(JobsFlags, Name) ||
         Option.getOption().matches(opt::OPT__HASH_HASH_HASH) ||
         Option.getOption().matches(opt::OPT_offload_link) ||
         Option.getOption().matches(opt::OPT_hip_link);
}

Error CommandLine::readOption(const Arg &Option) {
  StringRef Text = Args.getArgString(Option.getIndex());
  auto [Name, Value] = Text.split('=');
  bool Adds = Option.getOption().matches(opt::OPT_offload_arch_EQ);

  if (Name == PlanFlag) {
    Print = StringSwitch<PlanFormat>(Value)
                .Case("json", PlanFormat::Json)
                .Case("dot", PlanFormat::Dot)
                .Default(PlanFormat::None);
    if (Print == PlanFormat::None)
      return createStringError("invalid value in '" + Text +
                               "'; the formats are json and dot");
  } else if (Name == TraceFlag) {
    if (Value.empty())
      return createStringError("'" + Text + "' names no file; write " + Name +
                               "=FILE");
    TraceFile = Value;
  } else if (Name == VerifyFlag) {
    if (Value != "error" && Value != "warn")
      return createStringError("invalid value in '" + Text +
                               "'; the modes are error and warn");
    OnlyWarns = Value == "warn";
  } else if (Name == LauncherFlag) {
    if (Text == Name)
      return createStringError("'" + Text + "' names no command; write " +
                               Name + "='srun ...'");
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Value, Saver, Words);
    Launcher = {Words.begin(), Words.end()};
  } else if (Name == ShortcutsFlag) {
    return parseShortcuts(Text).moveInto(Allowed);
  } else if (bool CommandLine::*Switch = switchNamed(Name)) {
    if (Text != Name)
      return createStringError("'" + Name + "' takes no value");
    this->*Switch = true;
  } else if (is_contained(JobsFlags, Name)) {
    // Clang's "jobserver" asks for what we do anyway.
    unsigned Count = 0;
    if (Value != "jobserver" && (!to_integer(Value, Count, 10) || !Count))
      return createStringError("invalid value in '" + Text +
                               "'; it takes a positive number of jobs");
    Jobs = Count ? std::optional(Count) : std::nullopt;
  } else if (Adds || Option.getOption().matches(opt::OPT_no_offload_arch_EQ)) {
    Strings Named = architecturesIn(Option);
    if (Named.empty())
      return createStringError("'" + Text + "' names no architecture");
    for (const std::string &Arch : Named) {
      erase_if(Archs, [&](const std::string &Earlier) {
        return Earlier == Arch || (!Adds && Arch == "all");
      });
      if (Adds)
        Archs.push_back(Arch);
    }
  }
  return Error::success();
}

void CommandLine::readInputs() {
  types::ID Forced = types::TY_Nothing;
  for (const Arg *Option :
       Args.filtered(opt::OPT_x, opt::OPT_INPUT, opt::OPT__DASH_DASH)) {
    for (const char *Value : Option->getValues()) {
      if (Option->getOption().matches(opt::OPT_x)) {
        Forced = types::lookupTypeForTypeSpecifier(Value);
        continue;
      }
      types::ID Type = Forced != types::TY_Nothing
                           ? Forced
                           : types::lookupTypeForExtension(
                                 sys::path::extension(Value).substr(1));
      HasCudaSource |= types::isCuda(Type);
      HasHipSource |= types::isHIP(Type) ||
                      (types::isCXX(Type) && Args.hasArg(opt::OPT_hipstdpar));
    }
  }
}

Expected<std::unique_ptr<CommandLine>>
CommandLine::parse(ArrayRef<const char *> Argv) {
  auto Line = std::make_unique<CommandLine>();
  Line->Program = sys::path::filename(Argv.front());
  SmallVector<const char *, 0> Expanded(Argv.drop_front());
  if (Error E = cl::ExpansionContext(Line->Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Expanded))
    return E;

  constexpr const char *OverrideVariable = "CCC_OVERRIDE_OPTIONS";
  if (const char *Edits = std::getenv(OverrideVariable)) {
    Expanded.insert(Expanded.begin(), Argv.front());
    clang::driver::applyOverrideOptions(Expanded, Edits, Line->Overrides,
                                        OverrideVariable, &errs());
    Expanded.erase(Expanded.begin());
  }

  unsigned MissingIndex = 0, MissingCount = 0;
  Line->Args = clang::getDriverOptTable().ParseArgs(
      Expanded, MissingIndex, MissingCount,
      llvm::opt::Visibility(opt::ClangOption));
  if (MissingCount)
    return createStringError("argument to '" + Twine(Expanded[MissingIndex]) +
                             "' is missing (expected " +
                             counted(MissingCount, "value") + ")");
  if (Line->Args.hasArg(opt::OPT__HASH_HASH_HASH))
    Line->Print = PlanFormat::Script;
  for (const Arg *Option : Line->Args)
    if (Error E = Line->readOption(*Option))
      return E;
  Line->readInputs();
  return Line;
}

bool CommandLine::relocatable() const {
  return Args.hasFlag(opt::OPT_fgpu_rdc, opt::OPT_fno_gpu_rdc, false);
}

bool CommandLine::compresses() const {
  return Args.hasFlag(opt::OPT_offload_compress, opt::OPT_no_offload_compress,
                      false);
}

bool CommandLine::usesDeviceLibraries() const {
  return Args.hasFlag(opt::OPT_offloadlib, opt::OPT_no_offloadlib, true);
}

bool CommandLine::offloadsOpenMP() const {
  return Args.hasFlag(opt::OPT_fopenmp, opt::OPT_fopenmp_EQ,
                      opt::OPT_fno_openmp, false) &&
         !HasCudaSource && !HasHipSource &&
         (!Archs.empty() || Args.hasArg(opt::OPT_offload_targets_EQ));
}

} // namespace offload

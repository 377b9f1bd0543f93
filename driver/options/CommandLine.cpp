#include "driver/options/CommandLine.h"
#include "bundler/DeviceTarget.h"
#include "driver/options/OwnOptions.h"
#include "support/files/Text.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Types.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using llvm::opt::Arg;
namespace types = clang::driver::types;

namespace offload {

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
  return Shortcuts{
      Has("cache"), Has("preamble"), Has("parse"),
      Names.empty() ||
          any_of(Names, [](StringRef Name) { return Name != "none"; }),
      Checks};
}

Strings architecturesIn(const Arg &Option) {
  Strings Archs;
  for (StringRef List : Option.getValues())
    append_range(Archs, splitArchitectures(List));
  return Archs;
}

bool CommandLine::offloadsOpenMPWith(OffloadKind Sdk) const {
  Strings Names = Args.getAllArgValues(opt::OPT_offload_targets_EQ);
  append_range(Names, Archs);
  return offloadsOpenMP() && any_of(Names, [&](StringRef Name) {
           return TargetRules::sdkFor(Name) == Sdk;
         });
}

bool CommandLine::maySplit() const {
  return Allowed.Split && !KeepsWhole && !Args.hasArg(opt::OPT_save_temps_EQ);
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

Strings CommandLine::optionsLike(std::initializer_list<opt::ID> IDs) const {
  Strings Words;
  for (const Arg *Option : ForClang)
    if (any_of(IDs,
               [&](opt::ID ID) { return Option->getOption().matches(ID); }))
      append_range(Words, words(*Option));
  return Words;
}

Error CommandLine::readSetting(unsigned ID, StringRef Text) {
  auto [Name, Value] = Text.split('=');
  auto Lacks = [&](StringRef Noun, StringRef Example) {
    return createStringError("'" + Text + "' names no " + Noun + "; write " +
                             Name + "=" + Example);
  };
  auto Invalid = [&](StringRef Advice) {
    return createStringError("invalid value in '" + Text + "'; " + Advice);
  };
  switch (ID) {
  case own::OPT_Plan:
    if (Value != "json" && Value != "dot")
      return Invalid("the formats are json and dot");
    Print = Value == "json" ? PlanFormat::Json : PlanFormat::Dot;
    break;
  case own::OPT_Trace:
    if (Value.empty())
      return Lacks("file", "FILE");
    TraceFile = Value;
    break;
  case own::OPT_Verify:
    if (Value != "error" && Value != "warn")
      return Invalid("the modes are error and warn");
    OnlyWarns = Value == "warn";
    break;
  case own::OPT_Launcher: {
    if (Text == Name)
      return createStringError("'" + Text + "' names no command; write " +
                               Name + "='srun ...'");
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Value, Saver, Words);
    Launcher = {Words.begin(), Words.end()};
    break;
  }
  case own::OPT_BuildRuntime:
    if (Value.empty() || Text == Name)
      return Lacks("source", "PATH");
    LlvmSource = Value;
    break;
  case own::OPT_InstallToolkit:
    if (Value.empty())
      return Lacks("folder", "FOLDER");
    StandInFolder = Value;
    break;
  case own::OPT_UseNvcc:
    NvccPatterns.push_back(Value.str());
    break;
  case own::OPT_Emit:
    if (Value != "fatbin" && Value != "device-link")
      return Invalid("it takes fatbin or device-link");
    Emits = Value == "fatbin" ? Product::FatBinary : Product::DeviceLink;
    break;
  case own::OPT_Gencode:
    return Codes.add(Value);
  case own::OPT_Shortcuts:
    return parseShortcuts(Text).moveInto(Allowed);
  case own::OPT_Jobs: {
    // Clang's "jobserver" asks for what we do anyway.
    unsigned Count = 0;
    if (Value != "jobserver" && (!to_integer(Value, Count, 10) || !Count))
      return Invalid("it takes a positive number of jobs");
    Jobs = Count ? std::optional(Count) : std::nullopt;
    break;
  }
  default:
    llvm_unreachable("unknown setting");
  }
  return Error::success();
}

void CommandLine::readSwitch(unsigned ID) {
  DropsUnused |= ID == own::OPT_DropUnused;
  IncludesFirst |= ID == own::OPT_IncludeFirst;
  KeepsWhole |= ID == own::OPT_WholeProgram;
  Explains |= ID == own::OPT_Explain;
  Summarizes |= ID == own::OPT_Summary;
  ShowsCache |= ID == own::OPT_CacheStats;
  ClearsCache |= ID == own::OPT_CacheClear;
  ListsSdks |= ID == own::OPT_Sdks;
  WantsDoctor |= ID == own::OPT_Doctor;
}

Error CommandLine::readArchitectures(const Arg &Option) {
  bool Adds = Option.getOption().matches(opt::OPT_offload_arch_EQ);
  Strings Named = architecturesIn(Option);
  if (Named.empty())
    return createStringError("'" + Twine(Args.getArgString(Option.getIndex())) +
                             "' names no architecture");
  for (const std::string &Arch : Named) {
    erase_if(Archs, [&](const std::string &Earlier) {
      return Earlier == Arch || (!Adds && Arch == "all");
    });
    if (Adds)
      Archs.push_back(Arch);
  }
  return Error::success();
}

/// Clang's table has split the command line, so the value of one of its options
/// is never taken for one of ours.
Error CommandLine::readOption(const Arg &Option) {
  StringRef Text = Args.getArgString(Option.getIndex());
  StringRef Name = Text.split('=').first;
  llvm::opt::Option Ours = ownOptionNamed(Name);
  if (!Ours.isValid()) {
    ForClang.push_back(&Option);
    return Option.getOption().matches(opt::OPT_offload_arch_EQ) ||
                   Option.getOption().matches(opt::OPT_no_offload_arch_EQ)
               ? readArchitectures(Option)
               : Error::success();
  }
  if (Ours.getKind() == llvm::opt::Option::JoinedClass)
    return readSetting(Ours.getID(), Text);
  if (Text != Name)
    return createStringError("'" + Name + "' takes no value");
  readSwitch(Ours.getID());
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

/// A header is precompiled for the host, in the language of the sources that
/// will use it. CMake gives their -x, and then overrides that with its own.
/// Returns whether \p Words have changed.
static bool precompileForHost(const llvm::opt::InputArgList &Args,
                              SmallVectorImpl<const char *> &Words) {
  const char *Language = nullptr;
  if (!is_contained(Args.getAllArgValues(opt::OPT_Xclang), "-emit-pch"))
    return false;
  for (const Arg *Option : Args.filtered(opt::OPT_x)) {
    StringRef Name = Option->getValue();
    if (Name == "cuda" || Name == "hip")
      Language = Name == "cuda" ? "-xcuda" : "-xhip";
    if (!Language || Name != "c++-header")
      continue;
    if (Words[Option->getIndex()] == Option->getSpelling())
      Words[Option->getIndex() + 1] = Language;
    Words[Option->getIndex()] = Language;
  }
  if (!Language &&
      none_of(Args.getAllArgValues(opt::OPT_INPUT), [](StringRef Path) {
        return Path.ends_with(".cu") || Path.ends_with(".hip");
      }))
    return false;
  Words.insert(Words.begin(), "--offload-host-only");
  return true;
}

Expected<std::unique_ptr<CommandLine>>
CommandLine::parse(ArrayRef<const char *> Argv) {
  auto Line = std::make_unique<CommandLine>();
  Line->Program = sys::path::filename(Argv.front());
  SmallVector<const char *, 0> Expanded;
  for (StringRef Word : Argv.drop_front())
    Expanded.push_back(StringSaver(Line->Memory).save(Word).begin());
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
  auto Parse = [&] {
    return clang::getDriverOptTable().ParseArgs(
        Expanded, MissingIndex, MissingCount,
        llvm::opt::Visibility(opt::ClangOption));
  };
  Line->Args = Parse();
  if (precompileForHost(Line->Args, Expanded))
    Line->Args = Parse();
  if (MissingCount)
    return createStringError("argument to '" + Twine(Expanded[MissingIndex]) +
                             "' is missing (expected " +
                             counted(MissingCount, "value") + ")");
  if (Line->Args.hasArg(opt::OPT__HASH_HASH_HASH))
    Line->Print = PlanFormat::Script;
  for (const Arg *Option : Line->Args)
    if (Error E = Line->readOption(*Option))
      return E;
  if (Error E = Line->Codes.finish(Line->Args, Line->Archs))
    return E;
  Line->readInputs();
  return Line;
}

bool CommandLine::buildsNothing() const {
  return ShowsCache || ClearsCache || Summarizes || WantsDoctor || ListsSdks ||
         !LlvmSource.empty() || !StandInFolder.empty();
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

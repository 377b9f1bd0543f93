// AMDGPU assembly and objects among the inputs of a host command. Each becomes
// a host object that carries it as relocatable device code.

#include "bundler/ClangBundle.h"
#include "bundler/ImageContents.h"
#include "driver/options/DeviceOptions.h"
#include "driver/plan/Planner.h"
#include "driver/toolchain/ClangArguments.h"
#include "support/files/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

static void planFatObject(Planner &P, StringRef Unit, StringRef HostTriple,
                          ArrayRef<DeviceTarget> Targets,
                          ArrayRef<std::string> Objects, StringRef Output) {
  EmbedStep Embed{Output.str(), HostTriple.str()};
  for (auto [Target, Object] : zip(Targets, Objects))
    Embed.Images.push_back({Target, Object});
  P.add(stepJob(JobKind::Package, Unit, std::move(Embed)));
  PlannedCode &Code = P.Code[Unit] = {.MayHaveEntries = false};
  for (const DeviceTarget &Target : Targets)
    Code.Images.push_back({Target});
  P.Offloads = true;
}

static OffloadKind kindOfBareCode(const CommandLine &Line) {
  return Line.offloadsOpenMP() ? object::OFK_OpenMP : object::OFK_HIP;
}

/// Empty unless \p Text has AMDGPU directives. Then it holds the target ID
/// that they name, which may be empty in turn.
static std::optional<StringRef> declaredArch(StringRef Text) {
  if (!Text.contains(".amd") || Text.contains(BundleMagic))
    return std::nullopt;
  std::optional<StringRef> Arch;
  for (StringRef Line : split(Text, '\n')) {
    Line.consume_front("\xEF\xBB\xBF");
    Line = Line.ltrim();
    if (Line.consume_front(".amdgcn_target"))
      return Line.split("--").second.split('"').first;
    if (Line.starts_with(".amdhsa_") || Line.starts_with(".amdgpu_"))
      Arch = "";
  }
  return Arch;
}

Expected<bool> planAmdgpuAssembly(Planner &P, StringRef Source,
                                  const Commands &Passes) {
  const ClangCommand &Last = Passes.back();
  if (Last.Work.Kind != JobKind::Assemble ||
      Last.Work.Target.rules() == &amdRules() ||
      (Passes.size() > 1 && !Passes.front().has("assembler-with-cpp")) ||
      !sys::fs::is_regular_file(Source))
    return false;
  FileBytes Memory;
  std::optional<StringRef> Declared =
      declaredArch(expectedToOptional(Memory.read(Source)).value_or(""));
  if (!Declared)
    return false;

  Strings Archs = {Declared->str()};
  if (Declared->empty()) {
    Archs = P.Line.Archs;
    erase_if(Archs, [](StringRef Arch) { return !amdRules().hasArch(Arch); });
  }
  if (Archs.empty())
    return createStringError("'" + Source +
                             "' is AMDGPU assembly for no particular GPU; add "
                             ".amdgcn_target to it, or pass --offload-arch");

  std::vector<DeviceTarget> Targets;
  Strings Objects;
  for (const std::string &Arch : Archs) {
    Targets.push_back(
        {kindOfBareCode(P.Line), amdRules().Traits.Triple.str(), Arch});
    Objects.push_back(P.Files.intermediate(Source, Arch + ".o"));
    Strings Args = {"--target=" + Targets.back().Triple, "-mcpu=" + Arch,
                    "-nogpulib", "--no-default-config"};
    append_range(Args, rocmArguments(P.Line, P.Installed.rocm()));
    append_range(
        Args, DeviceOptions(P.Line, Targets.back())
                  .render({opt::OPT_Preprocessor_Group, opt::OPT_Wa_COMMA,
                           opt::OPT_g_Group, opt::OPT_m_amdgpu_Features_Group,
                           opt::OPT_mcode_object_version_EQ}));
    // The rule is for the file that the user asked for.
    if (const ClangCommand &Host = Passes.front(); Host.has("-MT")) {
      append_values(Args, "-MF", *Host.valueOf("-dependency-file"));
      if (!P.Line.Args.hasArg(opt::OPT_MT, opt::OPT_MQ))
        append_values(Args, "-MT", *Host.valueOf("-MT"));
    }
    append_values(Args, "-c", "-o", Objects.back(), "-x",
                  Passes.size() > 1 ? "assembler-with-cpp" : "assembler", "--",
                  Source.str());
    Expected<Commands> Assembly = P.ask(Args);
    if (!Assembly)
      return Assembly.takeError();
    for (ClangCommand &Each : *Assembly) {
      Each.Work.Unit = Source;
      Each.Work.Arch = Arch;
      if (const std::string *Rule = Each.valueOf("-dependency-file"))
        Each.Work.SideOutputs.push_back(*Rule);
      P.add(toJob(Each));
    }
  }
  planFatObject(P, Source, Last.Work.Target.Triple, Targets, Objects,
                Last.Work.Outputs.front());
  return true;
}

void planAmdgpuObjects(Planner &P, ClangCommand &Link) {
  if (Link.Work.Target.rules() == &amdRules() ||
      any_of(Link.Command, [](StringRef Arg) {
        return Arg == "binary" || Arg == "--format=binary";
      }))
    return;
  for (std::string &Input : Link.Work.Inputs) {
    if (P.Jobs.producer(Input) || !sys::fs::is_regular_file(Input))
      continue;
    FileBytes Memory;
    StringRef Bytes = expectedToOptional(Memory.read(Input)).value_or("");
    std::optional<DeviceTarget> Target;
    if (formatOf(Bytes) == ImageFormat::CodeObject)
      if (auto Facts = expectedToOptional(describeImage(Bytes));
          Facts && Facts->IsRelocatable)
        Target = Facts->Target;
    if (!Target)
      continue;
    Target->Kind = kindOfBareCode(P.Line);
    std::string FatObject = P.Files.temporary(sys::path::filename(Input));
    planFatObject(P, Input, Link.Work.Target.Triple, *Target, Input, FatObject);
    replace(Link.Command, Input, FatObject);
    Input = FatObject;
  }
}

} // namespace offload

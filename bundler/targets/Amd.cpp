// AMD's GPUs.

#include "bundler/DeviceTarget.h"
#include "bundler/targets/AssemblyText.h"
#include "support/LLVMVersions.h"
#include "support/files/Archives.h"
#include "support/files/Symbols.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/AMDGPUAddrSpace.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

/// The processors that run the code of each of AMD's generic targets.
static constexpr std::pair<StringLiteral, StringLiteral> AmdFamilies[] = {
    {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
    {"gfx9-4-generic", "gfx942 gfx950"},
    {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
    {"gfx10-3-generic",
     "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
    {"gfx11-generic",
     "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
    {"gfx12-generic", "gfx1200 gfx1201"}};

/// A target ID is a processor and settings, as in gfx90a:xnack+. Code that
/// leaves a setting out works either way.
static bool amdServes(StringRef Code, StringRef Image) {
  SmallVector<StringRef, 3> Ours(split(Code, ':')), Theirs(split(Image, ':'));
  for (auto [Generic, Processors] : AmdFamilies)
    if (Ours[0] == Generic && is_contained(split(Processors, ' '), Theirs[0]))
      Ours[0] = Theirs[0];
  return all_of(Ours, [&](StringRef S) { return is_contained(Theirs, S); });
}

/// Vector and memory instructions cannot reach the program counter. Scalar ones
/// can, so they are listed.
static Attempt<> checkAMDGPU(StringRef Line, Strings &Names) {
  static const Regex Instruction(
      "^((v|ds|flat|global|scratch|t?buffer|image)_|s_(wait|nop|sleep|barrier|"
      "c?movk?_|cselect|add_[iu]|add[ck]_|subb?_[iu]|mul|min|max|abs|n?and|"
      "[nx]*or|not|lsh[lr]|ashr|bf[em]|bcnt|brev|bit|ff[01]|flbit|cmp|pack|"
      "sext|load|store|buffer|atomic|[di]cache|mem(real)?time|[gs]etreg|"
      "setprio|sendmsg|clause|delay_alu|trap|endpgm|wakeup|(denorm|round)_mode|"
      "set_gpr_idx|ttracedata))[a-z0-9_]*$",
      Regex::IgnoreCase);
  StringRef Whole = Line.ltrim(), Head = takeWord(Line);
  if (!Instruction.match(Head) || Line.starts_with(":"))
    return unknownAssembly(Whole);
  return checkOperands(Line, ",:[]()+-*&|~<>", [&](StringRef Word) {
    if (isPlainName(Word))
      Names.emplace_back(Word);
    return isPlainName(Word) || isNumber(Word);
  });
}

/// lld is to have nothing to say of the parts, since it would name them.
static Attempt<> checkSymbols(ArrayRef<PartCode> Parts) {
  StringSet<> Defined, Strong;
  Strings Needed;
  for (const PartCode &Each : Parts) {
    Expected<std::vector<Symbol>> Symbols = readSymbols(Each.Code);
    if (!Symbols)
      return decline(Symbols.takeError());
    for (const Symbol &Sym : *Symbols) {
      if (Sym.Global && Sym.isNeeded())
        Needed.push_back(Sym.Name);
      if (!Sym.isExported())
        continue;
      Defined.insert(Sym.Name);
      if (!Sym.Weak && !Strong.insert(Sym.Name).second)
        return decline("two parts define '" + Sym.Name + "'");
    }
  }
  for (const std::string &Name : Needed)
    if (!Defined.contains(Name))
      return decline("'" + Name + "' is undefined");
  return Success();
}

namespace {

class AmdRules final : public TargetRules {
public:
  AmdRules()
      : TargetRules(
            {.Vendor = "AMD",
             .Triple = "amdgcn-amd-amdhsa",
             .NativeKind = object::OFK_HIP,
             .OpenMPRuntime = "libomptarget-amdgpu.bc",
             .OpenMPRuntimeOptions = "-Xclang -mcode-object-version=none",
             .ImageExtension = ".hsaco",
             .MemberExtension = ".bc",
             .LinksWithLld = true,
             .HasCodeObjectVersions = true,
             .CanHideWarnings = true,
             .LinksOnlyOurInputs = true,
             // An object's header follows its first function.
             .NeedsOneProcessor = true,
             .KernelsPlaceSharedMemory = true,
             .BindsPrintf = true,
             .KeepsOnlyKernels = true,
             .UnmergedAddressSpace = AMDGPUAS::LOCAL_ADDRESS,
             .EffortFactor = 2}) {}

  bool hasTriple(const Triple &Name) const override { return Name.isAMDGCN(); }
  bool hasArch(StringRef Arch) const override {
    return Arch.starts_with("gfx");
  }
  bool canLink(const DeviceTarget &Target) const override {
    return Target.isGeneric() ||
           AMDGPU::parseArchAMDGCN(processorOf(Target.Arch)) != AMDGPU::GK_NONE;
  }
  bool serves(StringRef Code, StringRef Image) const override {
    return amdServes(Code, Image);
  }

  /// A GPU that is named without a setting may have it either way.
  Strings variantsOf(StringRef Gpu) const override {
    for (StringRef Setting : {":sramecc", ":xnack"})
      if (!Gpu.contains(Setting))
        return {(Gpu + Setting + "+").str(), (Gpu + Setting + "-").str()};
    return {};
  }

  /// Clang treats some builtins differently from one generation to the next.
  std::string parseFamily(StringRef Arch) const override {
    Arch = processorOf(Arch);
    return Arch.contains('-') ? "" : Arch.drop_back(2).str();
  }

  Attempt<Strings> proveInert(StringRef Text, const Triple &) const override {
    Strings Names;
    if (Attempt<> Done = checkStatements(
            withoutComments(Text, {";", "//"}),
            [&](StringRef Line) { return checkAMDGPU(Line, Names); });
        !Done)
      return Done.declined();
    return Names;
  }

  /// Clang has lld take all members of an archive.
  Attempt<std::string>
  joinParts(ArrayRef<PartCode> Parts,
            ArrayRef<std::string> /*Order*/) const override {
    if (Attempt<> Done = checkSymbols(Parts); !Done)
      return Done.declined();
    std::vector<ArchiveMember> Members;
    for (auto [Number, Each] : enumerate(Parts))
      Members.push_back({"part-" + utostr(Number) + ".o", "", Each.Code});
    Expected<std::string> Archive = archiveOf(Members);
    if (!Archive)
      return decline(Archive.takeError());
    return std::move(*Archive);
  }
};

} // namespace

const TargetRules &amdRules() {
  static const AmdRules Rules;
  return Rules;
}

} // namespace offload

// What differs between NVIDIA's GPUs, AMD's GPUs and CPUs: the names of their
// architectures, their tools, and what a split link must respect. Each has one
// class in this folder. The jobs that link its code need Clang, so they are in
// driver/plan/targets/.

#ifndef OFFLOAD_BUNDLER_TARGETS_TARGETRULES_H
#define OFFLOAD_BUNDLER_TARGETS_TARGETRULES_H

#include "bundler/KernelGroups.h"
#include "support/Attempt.h"
#include "llvm/Object/OffloadBinary.h"

namespace llvm {
class Triple;
} // namespace llvm

namespace offload {

using llvm::object::OffloadKind;

struct DeviceTarget;

struct TargetTraits {
  /// Of a GPU: its maker's name, and the triple that its architectures imply.
  StringRef Vendor, Triple;
  /// What its architectures stand for, unless OpenMP is asked for. The SDK of
  /// that kind has its tools and libraries.
  OffloadKind NativeKind = OffloadKind::OFK_None;
  /// The file of OpenMP's device runtime, and the options that build it.
  StringRef OpenMPRuntime, OpenMPRuntimeOptions;
  /// Of relocatable code, of a linked image, and of a member in the archives
  /// that clang-offload-bundler makes.
  StringRef ObjectExtension = ".o", ImageExtension, MemberExtension;
  /// Empty if LLVM writes its objects, and its linker reads bitcode. Otherwise
  /// LLVM writes assembly for this program.
  StringRef Assembler;
  /// Whether its linker is lld, most of which is in LLVM's library.
  bool LinksWithLld = false;
  /// Whether its code records a version of the ABI, on which a link must agree.
  bool HasCodeObjectVersions = false;
  /// Whether its linker keeps back LTO's warnings under --no-warnings.
  bool CanHideWarnings = false;
  /// Whether its runtime finds local symbols, and binds surfaces and textures.
  bool RuntimeSeesLocals = false;

  // For a split link.
  /// Whether the linker reads no library that we do not see.
  bool LinksOnlyOurInputs = false;
  /// Whether the linker wants all objects to be for one processor.
  bool NeedsOneProcessor = false;
  /// Whether shared memory gets its address from the kernels of its module.
  bool KernelsPlaceSharedMemory = false;
  /// Whether the backend binds an undefined printf to a table of formats.
  bool BindsPrintf = false;
  /// Whether copies of constants would add up in a small memory.
  bool HasScarceConstantMemory = false;

  // For a split compile.
  /// Whether the backend drops every function that no kernel reaches.
  bool KeepsOnlyKernels = false;
  /// If a linker joins the parts: the address space of the variables that it
  /// must not merge, since each launch has its own.
  std::optional<unsigned> UnmergedAddressSpace;
  /// The backend's time for an instruction, beside that of one that leaves
  /// registers and scheduling to an assembler.
  unsigned EffortFactor = 1;
};

/// Starts the name of a constant that several parts define, and that is to have
/// one address.
inline constexpr llvm::StringLiteral PooledPrefix = "__offload_literal_";

/// Starts the name of a constant of which each group of kernels may have a
/// copy, since no code can tell them apart.
inline constexpr llvm::StringLiteral CopiedPrefix = "__offload_copy_";

struct GroupedAssembly {
  KernelGroups Groups;
  /// For each architecture, the assembly of each group.
  std::vector<Strings> Pieces;
};

/// What the backend has made of one part of a compile.
struct PartCode {
  StringRef Code;
  /// The symbols of which any other part has only a copy.
  Strings Owned;
};

class TargetRules {
public:
  /// Each is null if we know no such target.
  static const TargetRules *ofTriple(const llvm::Triple &Triple);
  static const TargetRules *ofArch(StringRef Arch);
  /// \p Kind is CUDA or HIP.
  static const TargetRules &ofKind(OffloadKind Kind);
  static ArrayRef<const TargetRules *> gpus();
  /// The NativeKind of the target that an architecture or a triple names.
  static OffloadKind sdkFor(StringRef Name);

  const TargetTraits Traits;

  virtual bool hasTriple(const llvm::Triple &Triple) const = 0;
  /// Whether \p Arch has the form of one of its architectures.
  virtual bool hasArch(StringRef /*Arch*/) const { return false; }
  virtual bool canLink(const DeviceTarget &Target) const = 0;

  /// See DeviceTarget's functions of these names.
  virtual bool serves(StringRef /*Code*/, StringRef /*Image*/) const {
    return false;
  }
  virtual bool includes(StringRef /*Code*/, StringRef /*Served*/) const {
    return true;
  }
  virtual bool runsOn(StringRef Code, StringRef Gpu) const {
    return serves(Code, Gpu);
  }
  /// The more exact names that a GPU of this name may turn out to have.
  virtual Strings variantsOf(StringRef /*Gpu*/) const { return {}; }
  /// Clang parses alike for the architectures of one family. Empty for none.
  virtual std::string parseFamily(StringRef /*Arch*/) const { return ""; }

  /// See proveInert() in wrapper/partition/InlineAssembly.h. \p Text has
  /// AssemblyOperand in place of each operand.
  virtual Attempt<Strings> proveInert(StringRef Text,
                                      const llvm::Triple &Triple) const = 0;
  /// The files whose sizes and times its assembler would record.
  virtual Attempt<Strings> sourcesNamedIn(StringRef /*Assembly*/) const {
    return decline("this assembler may include other files");
  }
  /// One file, which the compile's next tool takes as it would take the code of
  /// the whole module. The list has that module's symbols in their order.
  virtual Attempt<std::string>
  joinParts(ArrayRef<PartCode> /*Parts*/,
            ArrayRef<std::string> /*Order*/) const {
    return decline("this target's compiles are not split");
  }
  /// The oldest processor whose assembly is as good for \p Processor as its own
  /// would be, apart from the instructions that it lacks. Parts are compiled
  /// for that one, and so once for all that share it. Empty if it shares none.
  virtual StringRef commonProcessor(StringRef /*Processor*/) const {
    return "";
  }
  /// Makes \p Code, which is for that common one, name \p Processor.
  virtual void retarget(std::string & /*Code*/, StringRef /*Processor*/) const {
  }
  /// Cuts the assembly of one source, for each of its architectures, into the
  /// same groups. It declines without a reason if there is little to gain.
  virtual Attempt<GroupedAssembly>
  groupKernels(ArrayRef<StringRef> /*Modules*/) const {
    return Declined();
  }
  /// Whether its linker's warning in \p Line is about the program, in the words
  /// that a link of the whole program would have for it.
  virtual bool isHarmlessWarning(StringRef /*Line*/) const { return false; }
  /// A linker's messages without those.
  std::string withoutHarmlessWarnings(StringRef Messages) const;

protected:
  explicit TargetRules(const TargetTraits &Traits) : Traits(Traits) {}
  ~TargetRules() = default;
};

const TargetRules &nvidiaRules();
const TargetRules &amdRules();
const TargetRules &cpuRules();

} // namespace offload

#endif

#include "support/Targets.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetOptions.h"
#include <initializer_list>

// A weak function is null if no library defines it.
#define LLVM_TARGET(Name)                                                      \
  extern "C" [[gnu::weak]] void LLVMInitialize##Name##TargetInfo();            \
  extern "C" [[gnu::weak]] void LLVMInitialize##Name##Target();                \
  extern "C" [[gnu::weak]] void LLVMInitialize##Name##TargetMC();              \
  extern "C" [[gnu::weak]] void LLVMInitialize##Name##AsmPrinter();            \
  extern "C" [[gnu::weak]] void LLVMInitialize##Name##AsmParser();
#include "llvm/Config/Targets.def"

namespace offload {

/// Clang's front end refuses a family, such as sm_100f, as its processor. So
/// the family comes as a feature, and only the backend takes it for the
/// processor.
static void allowNvidiaFamilies() {
  using namespace llvm;
  std::string Problem;
  const Target *Nvptx =
      TargetRegistry::lookupTarget(Triple("nvptx64-nvidia-cuda"), Problem);
  if (!Nvptx)
    return;
  static const Target Original = *Nvptx;
  TargetRegistry::RegisterTargetMachine(
      const_cast<Target &>(*Nvptx),
      [](const Target &, const Triple &Name, StringRef Processor,
         StringRef Features, const TargetOptions &Options,
         std::optional<Reloc::Model> Relocations,
         std::optional<CodeModel::Model> Model, CodeGenOptLevel Level,
         bool IsJit) {
        for (StringRef Feature : split(Features, ','))
          if (Feature.starts_with("+sm_") && Feature.ends_with("f"))
            Processor = Feature.drop_front();
        return Original.createTargetMachine(Name, Processor, Features, Options,
                                            Relocations, Model, Level, IsJit);
      });
}

void initializeTargets() {
  for (void (*Initialize)() : {
#define LLVM_TARGET(Name)                                                      \
  LLVMInitialize##Name##TargetInfo, LLVMInitialize##Name##Target,              \
      LLVMInitialize##Name##TargetMC, LLVMInitialize##Name##AsmPrinter,        \
      LLVMInitialize##Name##AsmParser,
#include "llvm/Config/Targets.def"
       })
    if (Initialize)
      Initialize();
  allowNvidiaFamilies();
}

} // namespace offload

#include "support/Targets.h"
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
}

} // namespace offload

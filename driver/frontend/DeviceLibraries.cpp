#include "driver/frontend/DeviceLibraries.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace offload {

std::unique_ptr<Module> openDeviceLibrary(vfs::FileSystem &Files,
                                          StringRef Path,
                                          LLVMContext &Context) {
  auto Bytes = Files.getBufferForFile(Path);
  if (!Bytes)
    return nullptr;
  return expectedToOptional(
             getOwningLazyBitcodeModule(std::move(*Bytes), Context))
      .value_or(nullptr);
}

bool linkDeviceLibrary(Module &Into, std::unique_ptr<Module> Library,
                       unsigned Flags, bool Internalize) {
  std::function<void(Module &, const StringSet<> &)> Hide;
  if (Internalize)
    Hide = [](Module &M, const StringSet<> &Linked) {
      internalizeModule(M, [&](const GlobalValue &Value) {
        return !Linked.contains(Value.getName());
      });
    };
  return !Linker::linkModules(Into, std::move(Library), Flags, Hide);
}

} // namespace offload

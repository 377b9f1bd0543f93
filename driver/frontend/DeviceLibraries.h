// Links bitcode libraries such as libdevice into a module, as Clang does.

#ifndef OFFLOAD_DRIVER_FRONTEND_DEVICELIBRARIES_H
#define OFFLOAD_DRIVER_FRONTEND_DEVICELIBRARIES_H

#include "llvm/IR/Module.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace offload {

/// Null if it cannot be read. Its functions are loaded when they are needed.
std::unique_ptr<llvm::Module> openDeviceLibrary(llvm::vfs::FileSystem &Files,
                                                llvm::StringRef Path,
                                                llvm::LLVMContext &Context);

/// \p Flags are llvm::Linker's. Says whether it succeeded.
bool linkDeviceLibrary(llvm::Module &Into,
                       std::unique_ptr<llvm::Module> Library, unsigned Flags,
                       bool Internalize);

} // namespace offload

#endif

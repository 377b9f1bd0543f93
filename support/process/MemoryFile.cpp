#include "support/process/MemoryFile.h"
#include "support/files/FileBytes.h"
#include <sys/mman.h>

using namespace llvm;

namespace offload {

Descriptor memoryFile() {
  return Descriptor(::memfd_create("job", MFD_CLOEXEC));
}

std::string pathOf(const Descriptor &File) {
  return "/proc/self/fd/" + std::to_string(File.get());
}

std::string contentOf(int File) {
  FileBytes Memory;
  return expectedToOptional(Memory.read("/proc/self/fd/" + Twine(File)))
      .value_or("")
      .str();
}

} // namespace offload

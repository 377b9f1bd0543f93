// What vfs::ProxyFileSystem is to a file system, for one file.

#ifndef OFFLOAD_DRIVER_CACHE_FORWARDINGFILE_H
#define OFFLOAD_DRIVER_CACHE_FORWARDINGFILE_H

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace offload {

class ForwardingFile : public llvm::vfs::File {
public:
  explicit ForwardingFile(std::unique_ptr<llvm::vfs::File> Base)
      : Base(std::move(Base)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return Base->status(); }
  llvm::ErrorOr<std::string> getName() override { return Base->getName(); }
  std::error_code close() override { return Base->close(); }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const llvm::Twine &Name, int64_t Size, bool Terminated,
            bool IsVolatile) override {
    return Base->getBuffer(Name, Size, Terminated, IsVolatile);
  }

protected:
  std::unique_ptr<llvm::vfs::File> Base;
};

} // namespace offload

#endif

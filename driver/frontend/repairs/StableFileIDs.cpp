#include "driver/frontend/repairs/StableFileIDs.h"
#include "driver/cache/ForwardingFile.h"
#include "clang/Basic/LangOptions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {
namespace {

class RenumberingFileSystem : public vfs::ProxyFileSystem {
public:
  RenumberingFileSystem(offload::FileSystem Base,
                        const clang::LangOptions &Language)
      : ProxyFileSystem(std::move(Base)), Language(Language) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    return renumber(ProxyFileSystem::status(Path));
  }
  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Path) override;

  ErrorOr<vfs::Status> renumber(ErrorOr<vfs::Status> Real);

private:
  const clang::LangOptions &Language;
  /// A file that is reached by two paths keeps one number, for #pragma once.
  DenseMap<sys::fs::UniqueID, sys::fs::UniqueID> Numbers;
  DenseSet<uint64_t> Taken;
};

class RenumberedFile : public ForwardingFile {
public:
  RenumberedFile(std::unique_ptr<vfs::File> Base, RenumberingFileSystem &Owner)
      : ForwardingFile(std::move(Base)), Owner(&Owner) {}

  ErrorOr<vfs::Status> status() override {
    return Owner->renumber(Base->status());
  }

private:
  IntrusiveRefCntPtr<RenumberingFileSystem> Owner;
};

} // namespace

ErrorOr<std::unique_ptr<vfs::File>>
RenumberingFileSystem::openFileForRead(const Twine &Path) {
  auto File = ProxyFileSystem::openFileForRead(Path);
  if (!File)
    return File;
  return std::make_unique<RenumberedFile>(std::move(*File), *this);
}

ErrorOr<vfs::Status>
RenumberingFileSystem::renumber(ErrorOr<vfs::Status> Real) {
  if (!Real || !Real->isRegularFile())
    return Real;
  auto [At, IsNew] = Numbers.try_emplace(Real->getUniqueID());
  if (IsNew) {
    SmallString<128> Path(Real->getName());
    std::ignore = makeAbsolute(Path);
    sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    Language.remapPathPrefix(Path);
    // Two folders may be mapped to one.
    uint64_t Hash = xxh3_64bits(Path.str()) >> 1;
    while (!Taken.insert(Hash).second)
      ++Hash;
    At->second = {Hi_32(Hash), Lo_32(Hash)};
  }
  return vfs::Status(Real->getName(), At->second,
                     Real->getLastModificationTime(), Real->getUser(),
                     Real->getGroup(), Real->getSize(), Real->getType(),
                     Real->getPermissions());
}

FileSystem withStableFileIDs(FileSystem Base,
                             const clang::LangOptions &Language) {
  return makeIntrusiveRefCnt<RenumberingFileSystem>(std::move(Base), Language);
}

} // namespace offload

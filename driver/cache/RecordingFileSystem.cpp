// Fills a dependency manifest from what Clang asks of its file system.

#include "driver/cache/FileWatch.h"
#include "driver/cache/ForwardingFile.h"
#include <sys/stat.h>

using namespace llvm;

namespace offload {
namespace {

class RecordingFile : public ForwardingFile {
public:
  RecordingFile(std::unique_ptr<vfs::File> Base, std::string Path,
                const FileStamp &Stamp, DependencyManifest &Into)
      : ForwardingFile(std::move(Base)), Path(std::move(Path)), Stamp(Stamp),
        Into(Into) {}

  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool Terminated, bool) override {
    ErrorOr<std::string> RealPath = Base->getName();
    // A copy, since a mapped file could change after it has been hashed.
    auto Bytes = Base->getBuffer(Name, Size, Terminated, /*IsVolatile=*/true);
    if (Bytes)
      Into.add(Path, Stamp, (*Bytes)->getBuffer(), RealPath ? *RealPath : "");
    else
      Into.WhyUncacheable = "'" + Path + "' could not be read";
    return Bytes;
  }

private:
  std::string Path;
  FileStamp Stamp;
  DependencyManifest &Into;
};

class RecordingFileSystem : public vfs::ProxyFileSystem {
public:
  RecordingFileSystem(IntrusiveRefCntPtr<vfs::FileSystem> Base,
                      DependencyManifest &Into, const Strings &Ignored,
                      std::function<void(const Twine &)> GiveUp)
      : ProxyFileSystem(std::move(Base)), Into(Into), Ignored(Ignored),
        GiveUp(std::move(GiveUp)) {}

  ErrorOr<vfs::Status> status(const Twine &Name) override {
    FileWatch Own(nullptr);
    std::string Path = Name.str();
    if (is_contained(Ignored, Path))
      return ProxyFileSystem::status(Path);
    FileStamp Stamp = FileStamp::of(Path);
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
    record(Path, Stamp, Status.getError());
    return Status;
  }

  bool exists(const Twine &Name) override { return bool(status(Name)); }

  ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Name) override {
    FileWatch Own(nullptr);
    std::string Path = Name.str();
    if (is_contained(Ignored, Path))
      return ProxyFileSystem::openFileForRead(Path);
    FileStamp Stamp = FileStamp::of(Path);
    bool MayBeSpecial = (Stamp.Type && Stamp.Type != S_IFREG) ||
                        Path.starts_with("/dev/") || Path.starts_with("/proc/");
    if (MayBeSpecial && Stamp.Type != S_IFDIR && Path != "/dev/null" &&
        !isOrdinaryFile(Path))
      GiveUp("'" + Path + "' is not an ordinary file");
    auto File = ProxyFileSystem::openFileForRead(Path);
    record(Path, Stamp, File.getError());
    if (!File)
      return File;
    return std::make_unique<RecordingFile>(std::move(*File), Path, Stamp, Into);
  }

  vfs::directory_iterator dir_begin(const Twine &Folder,
                                    std::error_code &Code) override {
    FileWatch Own(nullptr);
    Into.WhyUncacheable = "it lists the folder '" + Folder.str() + "'";
    ++Into.Lookups;
    return ProxyFileSystem::dir_begin(Folder, Code);
  }

  std::error_code getRealPath(const Twine &Path,
                              SmallVectorImpl<char> &Real) override {
    FileWatch Own(nullptr);
    Into.WhyUncacheable = "it resolves the links in '" + Path.str() + "'";
    return ProxyFileSystem::getRealPath(Path, Real);
  }

  /// The keys cover it wherever the output can.
  ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    FileWatch Own(nullptr);
    return ProxyFileSystem::getCurrentWorkingDirectory();
  }

private:
  void record(const std::string &Path, const FileStamp &Stamp,
              std::error_code Failure) {
    if ((Stamp.Type == 0) != bool(Failure))
      Into.WhyUncacheable =
          "'" + Path + "' is unreadable, or changed during the compile";
    Into.add(Path, Stamp);
    ++Into.Lookups;
  }

  DependencyManifest &Into;
  const Strings &Ignored;
  std::function<void(const Twine &)> GiveUp;
};

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem>
recordingFileSystem(IntrusiveRefCntPtr<vfs::FileSystem> Base,
                    DependencyManifest &Into, const Strings &Ignored,
                    std::function<void(const Twine &)> GiveUp) {
  return makeIntrusiveRefCnt<RecordingFileSystem>(std::move(Base), Into,
                                                  Ignored, std::move(GiveUp));
}

} // namespace offload

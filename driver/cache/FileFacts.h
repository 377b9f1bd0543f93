// What a compile learned of the file system: each file that it read, and each
// place where it looked in vain. While all of it holds, the compile would go
// the same way, so a header that newly shadows another is noticed.

#ifndef OFFLOAD_DRIVER_CACHE_FILEFACTS_H
#define OFFLOAD_DRIVER_CACHE_FILEFACTS_H

#include "driver/cache/Record.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace offload {

/// What stat says. While that stays the same, so does the file.
struct FileStamp {
  uint64_t Device = 0, Inode = 0, Size = 0;
  /// In nanoseconds.
  int64_t Modified = 0, Changed = 0;
  /// The kind of file, or 0 if there is none.
  uint64_t Type = 0;

  static FileStamp of(const Twine &Path);
  /// Whether a write now would be sure to give another stamp.
  bool isSettled() const;
  StringRef bytes() const;
  bool operator==(const FileStamp &) const = default;
};

/// On the clock of the stamps.
int64_t timeNow();

class FileFacts {
public:
  FileFacts() = default;
  explicit FileFacts(StringRef Saved);
  std::string save() const;
  /// The same for the same facts, whenever the files were written.
  Digest digest() const;

  struct Change {
    std::string Path, Description;
    int64_t When;
  };
  /// The first fact that no longer holds, apart from those about \p Except.
  std::optional<Change> firstChange(StringRef Except = "") const;

  /// The same facts about the files at \p NewPath of each path. Empty if that
  /// gives none for some file. It is told whether the file was read.
  std::optional<FileFacts>
  moved(llvm::function_ref<std::optional<std::string>(StringRef, bool)> NewPath)
      const;
  /// For another machine, where equal stamps prove nothing.
  FileFacts withoutTrustInStamps() const;

  /// \p Stamp was taken before the file was read.
  void add(StringRef Path, const FileStamp &Stamp, const Digest &Content = {});
  void add(const FileFacts &More);
  /// The compile has done something with a file that no fact can describe.
  void noteStray(const std::string &What) { Doubt = Stray = What; }

  /// Why the compile may go another way although the facts hold, or empty.
  std::string Doubt;
  /// The last such use of a file, or empty. It is not saved.
  std::string Stray;
  /// How often a file has been asked for. It is not saved.
  size_t Lookups = 0;
  /// Whether a file was seen in two states.
  bool SawChange = false;
  /// Whether the output names files by their inodes, as OpenMP's kernels do.
  bool NamesInodes = false;

private:
  struct Fact {
    FileStamp Stamp;
    bool TrustsStamp;
    /// Empty if it was not read.
    Digest Content;
  };
  void add(StringRef Path, const Fact &New);

  llvm::MapVector<std::string, Fact, llvm::StringMap<unsigned>> Facts;
};

/// \p Base, which adds to \p Into whatever is asked about other files than
/// \p Ignored. Both must outlive it.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
recordingFileSystem(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base,
                    FileFacts &Into, const Strings &Ignored);

} // namespace offload

#endif

// What a compile learned of the file system: each file that it read, and each
// place where it looked in vain. While all of it holds, the compile would go
// the same way, so a header that newly shadows another is noticed.

#ifndef OFFLOAD_DRIVER_CACHE_DEPENDENCYMANIFEST_H
#define OFFLOAD_DRIVER_CACHE_DEPENDENCYMANIFEST_H

#include "support/Digest.h"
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
  bool operator==(const FileStamp &) const = default;
  friend auto fieldsOf(FileStamp &S) {
    return std::tie(S.Device, S.Inode, S.Size, S.Modified, S.Changed, S.Type);
  }
};

/// On the clock of the stamps.
int64_t timeNow();

class DependencyManifest {
public:
  /// The same for the same entries, whenever the files were written.
  Digest digest() const;

  struct Change {
    std::string Path, Description;
    int64_t When;
  };
  /// The first entry that no longer holds, apart from those about \p Except.
  std::optional<Change> firstChange(StringRef Except = "") const;

  /// The size of the files that were read, apart from \p Except.
  uint64_t bytesRead(StringRef Except = "") const;
  bool hasRead(StringRef Path) const;
  /// Whether both have entries, and that of \p First does not come later.
  bool readsNoLaterThan(StringRef First, StringRef Second) const;

  /// The same entries for the files at \p NewPath of each path. Empty if that
  /// gives none for some file. It is told whether the file was read.
  std::optional<DependencyManifest>
  moved(llvm::function_ref<std::optional<std::string>(StringRef, bool)> NewPath)
      const;
  /// For another machine, where equal stamps prove nothing.
  DependencyManifest withoutTrustInStamps() const;

  /// \p Stamp was taken before the file was read.
  void add(StringRef Path, const FileStamp &Stamp);
  /// The same, once its \p Text has been read from \p RealPath.
  void add(StringRef Path, const FileStamp &Stamp, StringRef Text,
           StringRef RealPath);
  void add(const DependencyManifest &More);
  /// The compile has done something with a file that no entry can describe.
  void noteStray(const std::string &What) { WhyUncacheable = Stray = What; }

  /// Why the compile may go another way although the entries hold, or empty.
  std::string WhyUncacheable;
  /// The last such use of a file, or empty. It is not saved.
  std::string Stray;
  /// How often a file has been asked for. It is not saved.
  size_t Lookups = 0;
  /// Whether the output names files by their inodes, as OpenMP's kernels do.
  bool NamesInodes = false;
  /// Whether the compiler is still running. It then has each file and folder in
  /// a table by its inode, which another may be given, and has each file's
  /// time.
  bool IsPaused = false;

  friend auto fieldsOf(DependencyManifest &M) {
    return std::tie(M.WhyUncacheable, M.NamesInodes, M.IsPaused, M.Entries);
  }

private:
  struct Entry {
    std::string Path;
    FileStamp Stamp;
    bool TrustsStamp = false;
    /// Empty if it was not read.
    Digest Content;
    /// Whether a link leads from it to a name that differs only in case.
    bool IsMiscased = false;
    /// Empty unless it may have an #embed, which looks beside the real file.
    std::string RealPath;

    friend auto fieldsOf(Entry &E) {
      return std::tie(E.Path, E.Stamp, E.TrustsStamp, E.Content, E.IsMiscased,
                      E.RealPath);
    }
  };
  void add(const Entry &New);

  std::vector<Entry> Entries;
  /// The place of each path among those. add() brings it up to date.
  llvm::StringMap<size_t> Places;
};

/// \p Base, which adds to \p Into whatever is asked about other files than
/// \p Ignored. Both must outlive it. What is read from a pipe cannot be read
/// again by the plain path, so it calls \p GiveUp first, which must not return.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
recordingFileSystem(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Base,
                    DependencyManifest &Into, const Strings &Ignored,
                    std::function<void(const Twine &)> GiveUp);

} // namespace offload

#endif

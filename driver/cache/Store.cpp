#include "driver/cache/Store.h"
#include "driver/cache/RemoteStore.h"
#include "support/files/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <thread>

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {

/// The counter of the bytes that the records take on disk.
static constexpr StringLiteral SizeCounter = "bytes";
static constexpr char NewEntries[] = "/journal", OldEntries[] = "/journal.old";

struct Store::StoredFile {
  std::string Path;
  uint64_t Size;
  sys::TimePoint<> LastUse;
};

static int64_t sizeOnDisk(uint64_t Size) {
  constexpr uint64_t Block = 4096;
  return static_cast<int64_t>(alignTo(Size, Block));
}

static std::error_code makePrivateFolder(StringRef Path) {
  return sys::fs::create_directories(Path, /*IgnoreExisting=*/true,
                                     sys::fs::owner_all);
}

std::string Store::pathOf(const Digest &Key) const {
  return Folder + "/records/" + Key.text().substr(0, 2) + "/" + Key.text();
}

std::unique_ptr<MemoryBuffer> Store::read(const Digest &Key) const {
  if (Key.empty())
    return nullptr;
  std::string Path = pathOf(Key);
  std::unique_ptr<MemoryBuffer> Found = unsealFile(Key, Path);
  if (Found)
    ::utimensat(AT_FDCWD, Path.c_str(), nullptr, 0);
  return Found;
}

std::unique_ptr<MemoryBuffer> Store::readShared(const Digest &Key) const {
  if (auto Found = read(Key); Found || !Remote || Key.empty())
    return Found;
  RemoteStore::Download Fetched = Remote->get(Key);
  if (Fetched.Content)
    write(Key, Fetched.Sealed);
  return std::move(Fetched.Content);
}

void Store::writeShared(const Digest &Key, StringRef Body) const {
  write(Key, Body);
  if (Remote)
    Remote->put(Key, Body);
}

bool Store::write(const Digest &Key, StringRef Body) const {
  std::string Path = pathOf(Key);
  uint64_t Replaced = 0;
  std::ignore = sys::fs::file_size(Path, Replaced);
  if (Key.empty() || Body.size() > Limit ||
      makePrivateFolder(sys::path::parent_path(Path)) ||
      errorToBool(replaceFile(Path, Body, S_IRUSR | S_IWUSR)))
    return false;
  if (std::cmp_greater(
          count(SizeCounter, sizeOnDisk(Body.size()) - sizeOnDisk(Replaced)),
          Limit))
    evict();
  return true;
}

static bool isSuspended(off_t Process) {
  auto Status =
      MemoryBuffer::getFileAsStream("/proc/" + Twine(Process) + "/stat");
  // The state follows the name, which is in parentheses.
  return Status &&
         (*Status)->getBuffer().rsplit(") ").second.starts_with_insensitive(
             "t");
}

Descriptor Store::lock(StringRef Name,
                       std::chrono::milliseconds Patience) const {
  std::ignore = makePrivateFolder(Folder);
  Descriptor File(::open((Folder + "/locks").c_str(),
                         O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  // Each name has a range of one empty file, so no lock leaves anything behind.
  // A lock's length is the number of the process that holds it.
  constexpr unsigned ProcessBits = 23;
  struct flock Range{.l_type = F_WRLCK,
                     .l_whence = SEEK_SET,
                     .l_start = static_cast<off_t>(
                         xxh3_64bits(Name) >> (ProcessBits + 2) << ProcessBits),
                     .l_len = ::getpid()};
  auto Deadline = std::chrono::steady_clock::now() + Patience;
  for (auto Pause = 50us; ::fcntl(File.get(), F_OFD_SETLK, &Range) != 0;
       Pause = std::min(2 * Pause, 10000us)) {
    if (errno != EAGAIN || std::chrono::steady_clock::now() >= Deadline)
      return Descriptor();
    if (struct flock Held = Range;
        ::fcntl(File.get(), F_OFD_GETLK, &Held) == 0 && isSuspended(Held.l_len))
      return Descriptor();
    std::this_thread::sleep_for(Pause);
  }
  return File;
}

Store::Counters Store::counters() const {
  FileBytes Memory;
  Counters All;
  for (StringRef Line :
       split(expectedToOptional(Memory.read(Folder + "/counters")).value_or(""),
             '\n'))
    if (int64_t Value = 0; to_integer(Line.rsplit('=').second, Value))
      All[Line.rsplit('=').first.str()] = Value;
  return All;
}

int64_t Store::count(StringRef Name, int64_t Amount) const {
  return count(Counters{{Name.str(), Amount}})[Name.str()];
}

Store::Counters Store::count(const Counters &Amounts) const {
  Descriptor Lock = lock("counters", 200ms);
  if (!Lock)
    return {};
  Counters All = counters();
  std::string Size = SizeCounter.str();
  // A lost size is measured again, or the limit would no longer hold.
  bool IsSizeLost =
      !All.contains(Size) || (Amounts.contains(Size) && All[Size] <= 0);
  for (const auto &[Name, Amount] : Amounts)
    All[Name] += Amount;
  if (IsSizeLost)
    All[Size] = static_cast<int64_t>(usage().Bytes);
  std::string Text;
  for (const auto &[Each, Value] : All)
    Text += Each + "=" + itostr(Value) + "\n";
  // Written in place: a rename over a file makes ext4 wait for the disk.
  Descriptor File(::open((Folder + "/counters").c_str(),
                         O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (::write(File.get(), Text.data(), Text.size()) > 0)
    std::ignore = sys::fs::resize_file(File.get(), Text.size());
  return All;
}

/// Each entry is a line, so one that is cut short spoils at most the next.
void Store::addToJournal(StringRef Entry) const {
  std::string Path = Folder + NewEntries, Line = encodeBase64(Entry) + '\n';
  constexpr uint64_t Largest = 32 << 20;
  if (uint64_t Size = 0;
      !sys::fs::file_size(Path, Size) && Size > std::min(Largest, Limit / 64))
    std::ignore = sys::fs::rename(Path, Folder + OldEntries);
  Descriptor File(::open(Path.c_str(),
                         O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
                         S_IRUSR | S_IWUSR));
  std::ignore = ::write(File.get(), Line.data(), Line.size());
}

Strings Store::journal() const {
  FileBytes Memory;
  Strings Entries;
  for (const char *Name : {OldEntries, NewEntries})
    for (StringRef Line : split(
             expectedToOptional(Memory.read(Folder + Name)).value_or(""), '\n'))
      if (std::vector<char> Bytes; !errorToBool(decodeBase64(Line, Bytes)))
        Entries.emplace_back(Bytes.begin(), Bytes.end());
  return Entries;
}

/// The records, and the temporary files of writers that were killed.
std::vector<Store::StoredFile> Store::list() const {
  std::vector<StoredFile> Files;
  std::error_code Code;
  for (sys::fs::recursive_directory_iterator
           At(Folder + "/records", Code, /*follow_symlinks=*/false),
       End;
       At != End; At.increment(Code)) {
    StringRef Key = sys::path::stem(At->path());
    if (auto Status = At->status();
        Status && sys::fs::is_regular_file(*Status) &&
        (!Digest::parse(Key).empty() ||
         sys::path::filename(At->path()).starts_with(UnfinishedPrefix)))
      Files.push_back({At->path(),
                       static_cast<uint64_t>(sizeOnDisk(Status->getSize())),
                       Status->getLastModificationTime()});
  }
  return Files;
}

Store::Usage Store::usage() const {
  Usage Total;
  for (const StoredFile &File : list())
    Total = {Total.Records + 1, Total.Bytes + File.Size};
  return Total;
}

/// Removes what has gone unused for longest, and leaves room for more.
void Store::evict() const {
  Descriptor Lock = lock("eviction", 0ms);
  if (!Lock)
    return;
  int64_t Counted = count(SizeCounter, 0);
  std::vector<StoredFile> Files = list();
  sort(Files, [](const StoredFile &A, const StoredFile &B) {
    return A.LastUse > B.LastUse;
  });
  uint64_t Seen = 0, Kept = 0;
  for (const StoredFile &File : Files) {
    Seen += File.Size;
    if (Seen <= Limit / 5 * 4 || sys::fs::remove(File.Path))
      Kept += File.Size;
  }
  count(SizeCounter, static_cast<int64_t>(Kept) - Counted);
  count("evictions");
}

Error Store::clear() const {
  Strings Paths = {Folder + "/counters", Folder + NewEntries,
                   Folder + OldEntries};
  for (const StoredFile &File : list())
    Paths.push_back(File.Path);
  for (const std::string &Path : reverse(Paths))
    if (std::error_code Code = sys::fs::remove(Path))
      return createFileError(Path, Code);
  return Error::success();
}

} // namespace offload

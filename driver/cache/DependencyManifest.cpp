#include "driver/cache/DependencyManifest.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <sys/stat.h>

using namespace llvm;

namespace offload {

static constexpr int64_t Second = 1'000'000'000;

static int64_t nanoseconds(timespec Time) {
  return Time.tv_sec * Second + Time.tv_nsec;
}

int64_t timeNow() {
  timespec Time{};
  ::clock_gettime(CLOCK_REALTIME, &Time);
  return nanoseconds(Time);
}

FileStamp FileStamp::of(const Twine &Path) {
  SmallString<256> Text;
  struct stat Status{};
  if (::stat(Path.toNullTerminatedStringRef(Text).begin(), &Status) != 0)
    return {};
  return {Status.st_dev,
          Status.st_ino,
          static_cast<uint64_t>(Status.st_size),
          nanoseconds(Status.st_mtim),
          nanoseconds(Status.st_ctim),
          Status.st_mode & S_IFMT};
}

bool FileStamp::isSettled() const {
  // The coarsest file systems count in steps of two seconds.
  return std::max(Modified, Changed) + 2 * Second < timeNow();
}

namespace {

/// Two paths can lead to one file, which #pragma once notices, or to one
/// folder, which is then searched once.
class Aliases {
public:
  /// The first path that led to this file.
  StringRef first(StringRef Path, const FileStamp &Stamp) {
    return Paths.try_emplace({Stamp.Device, Stamp.Inode}, Path).first->second;
  }

private:
  DenseMap<std::pair<uint64_t, uint64_t>, StringRef> Paths;
};

} // namespace

/// Clang warns of an #include that spells a file's real name in another case.
static bool isMiscased(StringRef Path, StringRef RealPath) {
  for (auto [Spelt, Real] :
       zip(make_range(sys::path::rbegin(Path), sys::path::rend(Path)),
           make_range(sys::path::rbegin(RealPath), sys::path::rend(RealPath))))
    if (Spelt != Real && Spelt.equals_insensitive(Real))
      return true;
  return false;
}

static bool mayEmbed(StringRef Text) {
  constexpr StringLiteral Word = "embed";
  for (size_t At = 0; (At = Text.find(Word, At)) != StringRef::npos;)
    if (At += Word.size(); At == Text.size() || !isAlnum(Text[At]))
      return true;
  return false;
}

static bool isSameFile(const FileStamp &A, const FileStamp &B) {
  return A.Device == B.Device && A.Inode == B.Inode;
}

Digest DependencyManifest::digest() const {
  std::string Fields = encode(NamesInodes);
  Aliases Seen;
  for (const Entry &Each : Entries) {
    const FileStamp &Stamp = Each.Stamp;
    Fields += encode(Each.Path, Stamp.Type);
    if (Stamp.Type)
      Fields += encode(Seen.first(Each.Path, Stamp));
    if (Stamp.Type != S_IFREG)
      continue;
    Fields += encode(Stamp.Size, Each.Content, Each.IsMiscased, Each.RealPath);
    if (NamesInodes)
      Fields += encode(Stamp.Device, Stamp.Inode);
  }
  return digestOf(Fields);
}

std::optional<DependencyManifest::Change>
DependencyManifest::firstChange(StringRef Except) const {
  Aliases Before, After;
  for (const Entry &Each : Entries) {
    const std::string &Path = Each.Path;
    if (Path == Except)
      continue;
    const FileStamp &Old = Each.Stamp, New = FileStamp::of(Path);
    auto Report = [&](StringRef What) {
      return Change{Path, "'" + Path + "' " + What.str(),
                    New.Type ? New.Changed : timeNow()};
    };
    if (Old.Type != New.Type)
      return Report(!Old.Type ? "is new" : New.Type ? "changed" : "is gone");
    if (New.Type == S_IFDIR &&
        (Before.first(Path, Old) != After.first(Path, New) ||
         (IsPaused && !isSameFile(Old, New))))
      return Report("is another folder");
    if (New.Type != S_IFREG)
      continue;
    bool MayDiffer = !Each.Content.empty() && !(Each.TrustsStamp && Old == New);
    if (Old.Size != New.Size ||
        (MayDiffer && digestOfFile(Path) != Each.Content))
      return Report("changed");
    if (SmallString<128> Real;
        (MayDiffer || !Each.RealPath.empty()) &&
        !sys::fs::real_path(Path, Real) &&
        (isMiscased(Path, Real) != Each.IsMiscased ||
         (!Each.RealPath.empty() && Each.RealPath != Real)))
      return Report("has another real name");
    if (Before.first(Path, Old) != After.first(Path, New) ||
        ((NamesInodes || IsPaused) && !isSameFile(Old, New)))
      return Report("is another file");
    if (IsPaused && Old.Modified != New.Modified)
      return Report("has another time");
  }
  return std::nullopt;
}

uint64_t DependencyManifest::bytesRead(StringRef Except) const {
  uint64_t Sum = 0;
  for (const Entry &Each : Entries)
    if (!Each.Content.empty() && Each.Path != Except)
      Sum += Each.Stamp.Size;
  return Sum;
}

bool DependencyManifest::hasRead(StringRef Path) const {
  return any_of(Entries, [&](const Entry &Each) {
    return Each.Path == Path && !Each.Content.empty();
  });
}

bool DependencyManifest::readsNoLaterThan(StringRef First,
                                          StringRef Second) const {
  auto Place = [&](StringRef Path) {
    return find_if(Entries,
                   [&](const Entry &Each) { return Each.Path == Path; });
  };
  return Place(First) <= Place(Second) && Place(Second) != Entries.end();
}

std::optional<DependencyManifest> DependencyManifest::moved(
    function_ref<std::optional<std::string>(StringRef, bool)> NewPath) const {
  DependencyManifest Moved = *this;
  Moved.Places.clear();
  for (auto [Place, Each] : enumerate(Moved.Entries)) {
    std::optional<std::string> New = NewPath(Each.Path, !Each.Content.empty());
    if (!New || !Moved.Places.try_emplace(*New, Place).second)
      return std::nullopt;
    Each.Path = *New;
    New = Each.RealPath.empty() ? "" : NewPath(Each.RealPath, false);
    if (!New)
      return std::nullopt;
    Each.RealPath = *New;
  }
  return Moved;
}

DependencyManifest DependencyManifest::withoutTrustInStamps() const {
  DependencyManifest Copy = *this;
  for (Entry &Each : Copy.Entries)
    Each.TrustsStamp = false;
  return Copy;
}

void DependencyManifest::add(const Entry &New) {
  const std::string &Path = New.Path;
  if (New.Stamp.Type && New.Stamp.Type != S_IFREG &&
      New.Stamp.Type != S_IFDIR && Path != "/dev/null")
    WhyUncacheable = "'" + Path + "' is not an ordinary file";
  for (size_t Place = Places.size(); Place < Entries.size(); ++Place)
    Places[Entries[Place].Path] = Place;
  auto [At, IsFirst] = Places.try_emplace(Path, Entries.size());
  if (IsFirst)
    return Entries.push_back(New);
  Entry &Old = Entries[At->second];
  if (Old.Stamp.Type != New.Stamp.Type || !isSameFile(Old.Stamp, New.Stamp) ||
      (Old.Stamp.Type == S_IFREG && Old.Stamp.Size != New.Stamp.Size) ||
      (!Old.Content.empty() && !New.Content.empty() &&
       Old.Content != New.Content))
    WhyUncacheable = "'" + Path + "' changed during the compile";
  if (Old.Content.empty())
    Old = New;
}

void DependencyManifest::add(StringRef Path, const FileStamp &Stamp) {
  add(Entry{Path.str(), Stamp, Stamp.isSettled()});
}

void DependencyManifest::add(StringRef Path, const FileStamp &Stamp,
                             StringRef Text, StringRef RealPath) {
  add(Entry{Path.str(), Stamp, Stamp.isSettled(), digestOf(Text),
            isMiscased(Path, RealPath), mayEmbed(Text) ? RealPath.str() : ""});
}

void DependencyManifest::add(const DependencyManifest &More) {
  for (const Entry &Each : More.Entries)
    add(Each);
  if (WhyUncacheable.empty())
    WhyUncacheable = More.WhyUncacheable;
}

} // namespace offload

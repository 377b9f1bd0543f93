#include "driver/cache/FileFacts.h"
#include "llvm/ADT/StringExtras.h"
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

StringRef FileStamp::bytes() const {
  return {reinterpret_cast<const char *>(this), sizeof(*this)};
}

// Two fields of the whole are followed by four for each fact.
FileFacts::FileFacts(StringRef Saved) {
  std::vector<StringRef> All = unpack(Saved);
  if (All.size() < 2) {
    Doubt = "the record of its files is damaged";
    return;
  }
  Doubt = All[0];
  NamesInodes = !All[1].empty();
  for (ArrayRef Rest = ArrayRef(All).drop_front(2); Rest.size() >= 4;
       Rest = Rest.drop_front(4)) {
    Fact Each{{}, !Rest[2].empty(), Digest::parse(Rest[3])};
    copy(Rest[1].take_front(sizeof(FileStamp)),
         reinterpret_cast<char *>(&Each.Stamp));
    Facts.insert({Rest[0].str(), std::move(Each)});
  }
}

std::string FileFacts::save() const {
  std::vector<StringRef> Fields = {Doubt, NamesInodes ? "1" : ""};
  for (const auto &[Path, Each] : Facts)
    append_values(Fields, Path, Each.Stamp.Type ? Each.Stamp.bytes() : "",
                  Each.TrustsStamp ? "1" : "", Each.Content);
  return pack(Fields);
}

namespace {

/// Two paths can lead to one file, which #pragma once notices.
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

Digest FileFacts::digest() const {
  Strings Fields;
  Aliases Seen;
  for (const auto &[Path, Each] : Facts) {
    const FileStamp &Stamp = Each.Stamp;
    append_values(Fields, Path, utostr(Stamp.Type));
    if (Stamp.Type != S_IFREG)
      continue;
    append_values(Fields, utostr(Stamp.Size), Each.Content,
                  Seen.first(Path, Stamp).str());
    if (NamesInodes)
      append_values(Fields, utostr(Stamp.Device), utostr(Stamp.Inode));
  }
  return digestOf(packStrings(Fields));
}

std::optional<FileFacts::Change>
FileFacts::firstChange(StringRef Except) const {
  Aliases Before, After;
  for (const auto &[Path, Each] : Facts) {
    if (Path == Except)
      continue;
    const FileStamp &Old = Each.Stamp, New = FileStamp::of(Path);
    auto Report = [&](StringRef What) {
      return Change{Path, "'" + Path + "' " + What.str(),
                    New.Type ? New.Changed : timeNow()};
    };
    if (Old.Type != New.Type)
      return Report(!Old.Type ? "is new" : New.Type ? "changed" : "is gone");
    if (New.Type != S_IFREG)
      continue;
    if (Old.Size != New.Size ||
        (!Each.Content.empty() && !(Each.TrustsStamp && Old == New) &&
         digestOfFile(Path) != Each.Content))
      return Report("changed");
    if (Before.first(Path, Old) != After.first(Path, New) ||
        (NamesInodes && (Old.Device != New.Device || Old.Inode != New.Inode)))
      return Report("is another file");
  }
  return std::nullopt;
}

std::optional<FileFacts> FileFacts::moved(
    function_ref<std::optional<std::string>(StringRef, bool)> NewPath) const {
  FileFacts Moved = *this;
  Moved.Facts.clear();
  for (const auto &[Path, Each] : Facts) {
    std::optional<std::string> New = NewPath(Path, !Each.Content.empty());
    if (!New || !Moved.Facts.insert({*New, Each}).second)
      return std::nullopt;
  }
  return Moved;
}

FileFacts FileFacts::withoutTrustInStamps() const {
  FileFacts Copy = *this;
  for (auto &[Path, Each] : Copy.Facts)
    Each.TrustsStamp = false;
  return Copy;
}

void FileFacts::add(StringRef Path, const Fact &New) {
  if (New.Stamp.Type && New.Stamp.Type != S_IFREG &&
      New.Stamp.Type != S_IFDIR && Path != "/dev/null")
    Doubt = "'" + Path.str() + "' is not an ordinary file";
  auto [At, IsFirst] = Facts.insert({Path.str(), New});
  Fact &Old = At->second;
  if (IsFirst)
    return;
  if (Old.Stamp.Type != New.Stamp.Type ||
      (Old.Stamp.Type == S_IFREG && Old.Stamp.Size != New.Stamp.Size) ||
      (!Old.Content.empty() && !New.Content.empty() &&
       Old.Content != New.Content)) {
    Doubt = "'" + Path.str() + "' changed during the compile";
    SawChange = true;
  }
  if (Old.Content.empty())
    Old = New;
}

void FileFacts::add(StringRef Path, const FileStamp &Stamp,
                    const Digest &Content) {
  add(Path, Fact{Stamp, Stamp.isSettled(), Content});
}

void FileFacts::add(const FileFacts &More) {
  for (const auto &[Path, Each] : More.Facts)
    add(Path, Each);
  if (Doubt.empty())
    Doubt = More.Doubt;
}

} // namespace offload

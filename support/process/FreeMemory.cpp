#include "support/process/FreeMemory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

namespace {

/// What one version of control groups calls things.
struct Hierarchy {
  /// What is ahead of the group in /proc/self/cgroup.
  StringLiteral Marker;
  StringLiteral Folder, Limit, Usage;
  /// The start of the statistics that cover the groups below as well.
  StringLiteral Total;
};

} // namespace

static constexpr Hierarchy Hierarchies[] = {
    {"0::", "/sys/fs/cgroup", "max", "current", ""},
    {":memory:", "/sys/fs/cgroup/memory", "limit_in_bytes", "usage_in_bytes",
     "total_"}};

/// The rest of the first line that starts with \p Name, or with a number and
/// that.
static std::string lineOf(const Twine &Path, StringRef Name) {
  if (auto File = MemoryBuffer::getFileAsStream(Path))
    for (StringRef Line : split((*File)->getBuffer(), '\n'))
      for (StringRef Rest : {Line, Line.drop_while(isDigit)})
        if (Rest.consume_front(Name))
          return Rest.trim().str();
  return "";
}

static std::optional<uint64_t> figure(const Twine &Path, StringRef Name = "") {
  uint64_t Value = 0;
  if (!to_integer(StringRef(lineOf(Path, Name)).take_while(isDigit), Value, 10))
    return std::nullopt;
  return Value;
}

static uint64_t roomIn(const Hierarchy &Names, const std::string &Files) {
  // Version 1 spells no limit as a number near 2^63.
  uint64_t Room = figure(Files + Names.Limit).value_or(UINT64_MAX);
  if (Room >> 62)
    return UINT64_MAX;
  // Cached files count as used, and give way.
  for (StringRef Cached : {"inactive_file ", "active_file "})
    Room += figure(Files + "stat", (Names.Total + Cached).str()).value_or(0);
  return Room - std::min(Room, figure(Files + Names.Usage).value_or(0));
}

uint64_t freeMemory(StringRef Root) {
  std::optional<uint64_t> KiB = figure(Root + "/proc/meminfo", "MemAvailable:");
  uint64_t Free = KiB ? *KiB << 10 : UINT64_MAX;
  for (const Hierarchy &Names : Hierarchies) {
    std::string Own = lineOf(Root + "/proc/self/cgroup", Names.Marker);
    for (StringRef Group = Own; !Group.empty();
         Group = sys::path::parent_path(Group))
      Free = std::min(
          Free,
          roomIn(Names, (Root + Names.Folder + Group + "/memory.").str()));
  }
  return Free;
}

uint64_t ownMemory() {
  std::optional<uint64_t> KiB = figure("/proc/self/smaps_rollup", "Pss_Anon:");
  // Linux gives the shares from version 5.3 on.
  if (!KiB)
    KiB = figure("/proc/self/status", "RssAnon:");
  return KiB.value_or(0) << 10;
}

} // namespace offload

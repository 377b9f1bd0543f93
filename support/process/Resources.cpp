#include "support/process/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace offload {

/// The rest of the first line that starts with \p Name.
static std::string lineOf(const Twine &Path, StringRef Name) {
  if (auto File = MemoryBuffer::getFileAsStream(Path))
    for (StringRef Line : split((*File)->getBuffer(), '\n'))
      if (Line.consume_front(Name))
        return Line.trim().str();
  return "";
}

static std::optional<uint64_t> figure(const Twine &Path, StringRef Name = "") {
  uint64_t Value = 0;
  if (!to_integer(StringRef(lineOf(Path, Name)).take_while(isDigit), Value, 10))
    return std::nullopt;
  return Value;
}

/// The folders of this process's control group and of those above it. Version 1
/// has a tree for each \p Controller, and version 2 one that names none.
static Strings groupFolders(StringRef Root, StringRef Controller) {
  Strings Folders;
  auto File = MemoryBuffer::getFileAsStream(Root + "/proc/self/cgroup");
  if (!File)
    return Folders;
  for (StringRef Line : split((*File)->getBuffer(), '\n')) {
    auto [Controllers, Group] = Line.split(':').second.split(':');
    if (is_contained(split(Controllers, ','), Controller) ||
        Controllers == Controller)
      for (; !Group.empty(); Group = sys::path::parent_path(Group))
        Folders.push_back(
            (Root + "/sys/fs/cgroup/" + Controller + Group + "/").str());
  }
  return Folders;
}

/// \p Total starts the statistics that cover the groups below as well.
static uint64_t roomIn(const std::string &Group, StringRef Limit,
                       StringRef Usage, StringRef Total) {
  std::string Files = Group + "memory.";
  // Version 1 spells no limit as a number near 2^63.
  uint64_t Room = figure(Files + Limit).value_or(UINT64_MAX);
  if (Room >> 62)
    return UINT64_MAX;
  // Cached files count as used, and give way.
  for (StringRef Cached : {"inactive_file ", "active_file "})
    Room += figure(Files + "stat", (Total + Cached).str()).value_or(0);
  return Room - std::min(Room, figure(Files + Usage).value_or(0));
}

uint64_t freeMemory(StringRef Root) {
  std::optional<uint64_t> KiB = figure(Root + "/proc/meminfo", "MemAvailable:");
  uint64_t Free = KiB ? *KiB << 10 : UINT64_MAX;
  // Above memory.high, the kernel slows the group down.
  for (const std::string &Group : groupFolders(Root, ""))
    for (StringRef Limit : {"max", "high"})
      Free = std::min(Free, roomIn(Group, Limit, "current", ""));
  for (const std::string &Group : groupFolders(Root, "memory"))
    Free = std::min(
        Free, roomIn(Group, "limit_in_bytes", "usage_in_bytes", "total_"));
  return Free;
}

unsigned coresInQuota(StringRef Root) {
  uint64_t Cores = UINT_MAX;
  // No quota is spelt "max" or -1.
  auto Apply = [&](StringRef QuotaText, StringRef PeriodText) {
    uint64_t Quota = 0, Period = 0;
    if (to_integer(QuotaText, Quota, 10) &&
        to_integer(PeriodText, Period, 10) && Quota && Period)
      Cores = std::min(Cores, divideCeil(Quota, Period));
  };
  for (const std::string &Group : groupFolders(Root, ""))
    std::apply(Apply, StringRef(lineOf(Group + "cpu.max", "")).split(' '));
  for (const std::string &Group : groupFolders(Root, "cpu"))
    Apply(lineOf(Group + "cpu.cfs_quota_us", ""),
          lineOf(Group + "cpu.cfs_period_us", ""));
  return Cores;
}

unsigned usableCores(StringRef Root) {
  return std::min(hardware_concurrency().compute_thread_count(),
                  coresInQuota(Root));
}

uint64_t ownMemory() {
  std::optional<uint64_t> KiB = figure("/proc/self/smaps_rollup", "Pss_Anon:");
  // Linux gives the shares from version 5.3 on.
  if (!KiB)
    KiB = figure("/proc/self/status", "RssAnon:");
  return KiB.value_or(0) << 10;
}

} // namespace offload

#include "driver/exec/FreeMemory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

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

uint64_t freeMemory(StringRef Root) {
  std::optional<uint64_t> KiB = figure(Root + "/proc/meminfo", "MemAvailable:");
  uint64_t Free = KiB ? *KiB << 10 : UINT64_MAX;
  std::string Own = lineOf(Root + "/proc/self/cgroup", "0::");
  for (StringRef Group = Own; !Group.empty();
       Group = sys::path::parent_path(Group)) {
    std::string Files = (Root + "/sys/fs/cgroup" + Group + "/memory.").str();
    std::optional<uint64_t> Limit = figure(Files + "max");
    if (!Limit)
      continue;
    // Cached files count as used, and give way.
    uint64_t Room = *Limit;
    for (StringRef Cached : {"inactive_file ", "active_file "})
      Room += figure(Files + "stat", Cached).value_or(0);
    Free = std::min(
        Free, Room - std::min(Room, figure(Files + "current").value_or(0)));
  }
  return Free;
}

} // namespace offload

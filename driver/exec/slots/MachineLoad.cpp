#include "driver/exec/slots/MachineLoad.h"
#include <algorithm>
#include <fcntl.h>
#include <vector>

namespace offload {

static constexpr off_t RangeSize = off_t(1) << 16, MostProcesses = 1 << 23;

static flock range(short Type, off_t Begin, off_t End) {
  return {.l_type = Type,
          .l_whence = SEEK_SET,
          .l_start = Begin,
          .l_len = End - Begin};
}

MachineLoad::MachineLoad(const char *Path)
    : File(::open(Path, O_RDONLY | O_CLOEXEC)) {}

void MachineLoad::publish(unsigned RunningJobs) {
  off_t Begin = ::getpid() * RangeSize;
  off_t End = Begin + std::min<off_t>(RunningJobs, RangeSize - 1);
  flock Held = range(F_RDLCK, Begin, End);
  flock Rest = range(F_UNLCK, End, Begin + RangeSize);
  if (RunningJobs)
    ::fcntl(File.get(), F_SETLK, &Held);
  ::fcntl(File.get(), F_SETLK, &Rest);
}

unsigned MachineLoad::jobsOfOthers() const {
  // The kernel names one lock in a range, and not necessarily the first.
  unsigned Jobs = 0;
  std::vector<std::pair<off_t, off_t>> Ranges = {
      {0, MostProcesses * RangeSize}};
  while (!Ranges.empty()) {
    auto [Begin, End] = Ranges.back();
    Ranges.pop_back();
    flock Found = range(F_WRLCK, Begin, End);
    if (Begin >= End || ::fcntl(File.get(), F_GETLK, &Found) != 0 ||
        Found.l_type == F_UNLCK || Found.l_len == 0)
      continue;
    Jobs += Found.l_len;
    Ranges.emplace_back(Begin, Found.l_start);
    Ranges.emplace_back(Found.l_start + Found.l_len, End);
  }
  return Jobs;
}

} // namespace offload

#include "support/process/HugePages.h"
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace offload {

void useHugePages() {
  constexpr int Reserve = 512 << 20, LargestInHeap = 4 << 20;
  ::mallopt(M_MMAP_THRESHOLD, LargestInHeap);
  ::mallopt(M_TRIM_THRESHOLD, 2 * Reserve);
  ::mallopt(M_TOP_PAD, Reserve);
  // One large request makes the heap grow by the reserve, which stays untouched
  // until it is used.
  auto *Start = static_cast<char *>(::sbrk(0));
  void *volatile Block = ::malloc(LargestInHeap / 2);
  ::free(Block);
  ::madvise(Start, static_cast<char *>(::sbrk(0)) - Start, MADV_HUGEPAGE);
  ::mallopt(M_TOP_PAD, LargestInHeap);
}

} // namespace offload

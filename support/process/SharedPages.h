// Memory that makes fork() no slower, however much of it there is. Linux copies
// the page tables of private memory for each child, but not those of shared
// memory.

#ifndef OFFLOAD_SUPPORT_PROCESS_SHAREDPAGES_H
#define OFFLOAD_SUPPORT_PROCESS_SHAREDPAGES_H

#include "llvm/Support/ErrorHandling.h"
#include <sys/mman.h>

namespace offload {

/// For the slabs of a BumpPtrAllocator. Its names are those that LLVM calls.
struct SharedPages {
  // NOLINTNEXTLINE(readability-identifier-naming)
  static void *Allocate(size_t Size, size_t /*Alignment*/) {
    void *Pages = ::mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (Pages == MAP_FAILED)
      llvm::report_bad_alloc_error("cannot map a page");
    return Pages;
  }
  // NOLINTNEXTLINE(readability-identifier-naming)
  static void Deallocate(const void *Pages, size_t Size, size_t /*Alignment*/) {
    ::munmap(const_cast<void *>(Pages), Size);
  }
};

} // namespace offload

#endif

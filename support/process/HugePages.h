// Has the heap grow in huge pages, which saves a compile about a twentieth of
// its time.

#ifndef OFFLOAD_SUPPORT_PROCESS_HUGEPAGES_H
#define OFFLOAD_SUPPORT_PROCESS_HUGEPAGES_H

namespace offload {

/// Call it after the forks that come before the work.
void useHugePages();

} // namespace offload

#endif

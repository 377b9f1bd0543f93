// The cache as the user sees it: its environment variables and its statistics.

#ifndef OFFLOAD_DRIVER_CACHE_SETTINGS_H
#define OFFLOAD_DRIVER_CACHE_SETTINGS_H

#include "driver/cache/Store.h"

namespace offload {

/// Whether OFFLOAD_CLANG_CACHE leaves the cache on.
Expected<bool> cacheIsOn();

/// Empty if the user has no home folder, and names none.
Expected<std::optional<Store>> usersStore();
inline constexpr char NoCacheFolder[] =
    "there is no home folder for the cache; set OFFLOAD_CLANG_CACHE_DIR";

/// Sets \p Cache's Remote, if OFFLOAD_CLANG_REMOTE names one.
Error addSharedCache(Store &Cache);

/// For the processes that hold preambles.
struct PreambleLimits {
  /// In bytes, for all of them together, or 0 for the default.
  uint64_t Memory = 0;
  /// How long one waits for the next source.
  std::chrono::duration<double> Idle{};
};
Expected<PreambleLimits> preambleLimits();

/// The counter of the uses of a stage, such as "backend".
std::string stageCounter(StringRef Stage, bool Reused);
void countStage(const Store &Cache, StringRef Stage, bool Reused,
                size_t Uses = 1);

/// \p Preambles has the memory of each process that holds one.
void printStatistics(llvm::raw_ostream &Out, const Store &Cache,
                     ArrayRef<uint64_t> Preambles);

} // namespace offload

#endif

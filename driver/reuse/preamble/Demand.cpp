#include "driver/reuse/preamble/Demand.h"
#include "driver/cache/DependencyManifest.h"
#include "driver/reuse/Reuse.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {
namespace {

struct Sighting {
  std::string Source;
  int64_t When = 0;
  /// A collision only costs a preamble that is not used again.
  std::vector<uint32_t> Stops;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(Sighting &S) {
    return std::tie(S.Source, S.When, S.Stops);
  }
};

} // namespace

/// All passes over a source share one list, so two drivers that start together
/// learn of each other at once.
std::vector<Demand> recordSighting(const Store &Cache, const Digest &Options,
                                   StringRef Source,
                                   ArrayRef<PreambleStop> Stops) {
  constexpr size_t MostSources = 256;
  Sighting Own{Source.str(), timeNow()};
  DenseMap<uint32_t, Demand> Demands;
  for (const PreambleStop &Each : Stops) {
    constexpr unsigned Unused = 36;
    Own.Stops.push_back(xxh3_64bits(Each.Name.text()) >> Unused);
    Demands[Own.Stops.back()] = {};
  }

  Digest Key = localKeyOf("sightings", Options);
  if (Descriptor Lock = Cache.lock(Key.text(), 200ms)) {
    using Sightings = std::vector<Sighting>;
    Sightings All = Cache.get<Sightings>(Key).value_or(Sightings());
    erase_if(All, [&](const Sighting &Each) { return Each.Source == Source; });
    All.resize(std::min(All.size(), MostSources));
    All.insert(All.begin(), Own);
    // A preamble needs a cache that can be written.
    if (!Cache.put(Key, All))
      All.resize(1);
    for (const Sighting &Other : drop_begin(All))
      for (uint32_t Name : Other.Stops)
        if (auto At = Demands.find(Name); At != Demands.end())
          At->second = {At->second.Sources + 1,
                        std::max(At->second.Latest, Other.When)};
  }
  std::vector<Demand> Found;
  for (uint32_t Name : Own.Stops)
    Found.push_back(Demands[Name]);
  return Found;
}

} // namespace offload

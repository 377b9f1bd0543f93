// Finds a preamble for a compile, and has one built where that is likely to
// pay.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_CHOICE_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_CHOICE_H

#include "driver/reuse/CompileAttempt.h"
#include "driver/reuse/preamble/Server.h"

namespace offload {

struct ChosenPreamble {
  /// Where its process listens.
  std::string Address;
  PreambleNote Note;
};

class PreambleChooser {
public:
  PreambleChooser(const CompileContext &Context,
                  std::vector<PreambleStop> Stops);

  Attempt<ChosenPreamble> choose();
  /// For when the last one has turned out not to suit the source.
  Attempt<ChosenPreamble> chooseShorter();
  /// Why the source's headers allow no preamble, or no longer one, or empty.
  std::string refusal() const;

private:
  /// What the cache says of a stop.
  struct Known {
    StopKeys Keys;
    bool IsLoaded = false;
    /// Empty unless it has a preamble that can be used.
    std::string Address;
    /// Of the files that that has read.
    uint64_t Bytes = 0;
    /// Why this stop and those after it can have none of a wider scope.
    std::string MissReason;
    PreambleScope Scope = PreambleScope::AnySource;
  };
  using Choice = std::optional<size_t>;

  const Known &load(size_t Stop);
  bool isShadowed(const PreambleRecord &Kept) const;
  void forget();
  /// The stops that lead to \p Stop, from itself back to the first.
  std::vector<size_t> pathTo(size_t Stop) const;
  /// The stop that follows \p Base on the path to \p Target.
  size_t stepAfter(Choice Base, size_t Target) const;
  Choice furthestReady(size_t Before);
  /// The last stop on the path to \p Stop that has a preamble.
  Choice baseOf(size_t Stop);
  /// What keeps \p Stop from having a preamble of \p Scope, or null.
  const Known *obstacleTo(size_t Stop, PreambleScope Scope);
  Choice inDemand(Choice Best);
  Choice forEditing(Choice Best, Choice Shared);
  bool precedesEdit(const PreambleStop &Stop) const;
  /// Returns the address of a preamble for this compile alone, if that is all
  /// that came of it.
  std::string build(size_t Target, Choice Shared);
  ChosenPreamble take(size_t Stop, bool IsNew);

  const CompileContext &Context;
  const Store &Cache;
  std::vector<PreambleStop> Stops;
  std::vector<Known> Records;
  size_t Chosen = 0;
  bool IsBuilt = false;
  std::string MissReason = "no other source has started like this one";
  /// Why no preamble reaches further, or empty.
  std::string Limit;
  /// When a header changed and spoilt a preamble.
  int64_t InvalidatedAt = 0;
};

} // namespace offload

#endif

// What the split step hands to the jobs that compile the parts, and how a
// part's result is kept.

#ifndef OFFLOAD_DRIVER_STEPS_PARTPLAN_H
#define OFFLOAD_DRIVER_STEPS_PARTPLAN_H

#include "driver/action/ActionCache.h"
#include "wrapper/partition/Part.h"

namespace offload {

struct PendingPart {
  Part Recipe;
  /// Where its object goes.
  std::string Object;
  /// Of its recipe and the files that that names. Empty without a cache.
  Digest Key;
};

struct PartPlan {
  PartTools Tools;
  /// The merged module flags.
  std::string Flags;
  /// Covers all of the above, and the programs. Empty if no part is cached.
  Digest SettingsKey;
  /// The link's inputs, by number.
  Strings Files;
  /// The parts that the split step did not find in the cache.
  std::vector<std::vector<PendingPart>> Batches;
  /// The objects of all parts.
  Strings Objects;
  /// What else the device linker is to read beside those.
  Strings OtherInputs;

  // For a link that stays whole: one with no parts, or with one that fails.
  Strings WholeInputs;
  /// nvlink cannot read bitcode. For it the inputs go into this list, which
  /// sets other jobs going, and it gets what those make.
  std::string WholeList, WholeOutput;
};

inline auto fieldsOf(PendingPart &P) {
  return std::tie(P.Recipe, P.Object, P.Key);
}
inline auto fieldsOf(PartPlan &P) {
  return std::tie(P.Tools, P.Flags, P.SettingsKey, P.Files, P.Batches,
                  P.Objects, P.OtherInputs, P.WholeInputs, P.WholeList,
                  P.WholeOutput);
}

/// A result is kept under its action's key, which takes loading the part to
/// know. The key of its recipe leads there without that.
std::optional<ActionResult> findByRecipe(const Store &Cache,
                                         const Digest &Recipe);

/// Whether it can go into the image. A part's messages are not the whole
/// program's, in their words, their number or their order.
bool isUsable(const ActionResult &Result);
std::string whyUnusable(const Part &Recipe);
/// The file that is written in place of a part's object if it cannot.
std::string failureMark(StringRef Object);
/// Writes one of those two files.
Error writeResult(StringRef Object, const ActionResult &Result);

/// For --offload-shortcuts=check: the file that is written in place of a part's
/// object if the cache has another result, and the error for that.
std::string differenceMark(StringRef Object);
Error cacheDiffers(const Twine &What);

/// The file beside the linker's list of inputs, if that names parts.
std::string splitMark(StringRef List);

} // namespace offload

#endif

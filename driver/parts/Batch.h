// The parts that one subjob builds, and the work of that subjob.

#ifndef OFFLOAD_DRIVER_PARTS_BATCH_H
#define OFFLOAD_DRIVER_PARTS_BATCH_H

#include "driver/action/Action.h"
#include "driver/action/JobServices.h"
#include "driver/graph/StepArguments.h"
#include "wrapper/partition/Part.h"

namespace offload {

struct PendingPart {
  /// Its place in the partition.
  size_t Number = 0;
  Part Recipe;
  /// Covers the recipe and the files that it names. It leads to the part's
  /// result without loading any code. Empty if it is not to be kept.
  Digest RecipeKey;

  friend auto fieldsOf(PendingPart &P) {
    return std::tie(P.Number, P.Recipe, P.RecipeKey);
  }
};

/// What all parts of one module have in common.
struct PartSettings {
  PartTools Tools;
  /// The module flags, as text.
  std::string Flags;
  /// Covers what a result can depend on in those. Empty if no part is cached.
  Digest Key;

  friend auto fieldsOf(PartSettings &S) {
    return std::tie(S.Tools, S.Flags, S.Key);
  }
};

struct PartBatch {
  PartSettings Settings;
  /// The bitcode, by the numbers in the recipes.
  Strings Files;
  std::vector<PendingPart> Parts;

  friend auto fieldsOf(PartBatch &B) {
    return std::tie(B.Settings, B.Files, B.Parts);
  }
};

struct BuiltPart {
  size_t Number = 0;
  ActionResult Result;
  bool IsReused = false;

  friend auto fieldsOf(BuiltPart &P) {
    return std::tie(P.Number, P.Result, P.IsReused);
  }
};

/// Whether it can be joined with the others. A part's messages are not the
/// whole module's, in their words, their number or their order.
bool isUsable(const ActionResult &Result);

/// The exit status of a subjob with a part that is not usable. Any other
/// failure is the machine's.
inline constexpr int UnusablePartStatus = 2;

/// Reads a PartBatch, and writes a list of BuiltPart that ends at the first
/// that is not usable.
Error runStep(const PartsStep &Step, const JobServices &Services);

} // namespace offload

#endif

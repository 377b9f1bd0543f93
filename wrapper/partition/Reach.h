// What a part must do about each definition that its code refers to.

#ifndef OFFLOAD_WRAPPER_PARTITION_REACH_H
#define OFFLOAD_WRAPPER_PARTITION_REACH_H

#include "bundler/targets/TargetRules.h"
#include "wrapper/partition/Program.h"

namespace offload {

enum class Way : uint8_t {
  /// The part gets a copy, and so must deal with what that refers to in turn.
  Copied,
  /// The same, but a unit's users share one copy.
  CopiedPerUnit,
  /// The part refers to it by name.
  Named,
  // For the rest, the part must hold the only definition.
  AddressTaken,
  PrivateState,
  TooLarge,
  NeedsKernel,
  Initialized
};

inline bool isCopy(Way How) { return How <= Way::CopiedPerUnit; }
inline bool isTie(Way How) { return How > Way::Named; }

class Reach {
public:
  Reach(ArrayRef<Definition> Program, const TargetTraits &Target);

  using Visitor = llvm::function_ref<void(DefinitionID, Way)>;

  /// Visits each reference from \p Starts and from the copies that they need.
  void walk(ArrayRef<DefinitionID> Starts, Visitor Visit);

  /// What must be in the image, and all that those are tied to. Each is defined
  /// in just one part.
  std::vector<DefinitionID> anchors();

  /// Whether it is inlined only where it has no other caller.
  bool needsSoleCaller(DefinitionID ID) const;

private:
  Way wayTo(DefinitionID From, DefinitionID To, bool IsCall) const;
  uint64_t inlinedWeight(DefinitionID ID);
  void keepLdsWithKernels();
  void limitCopies();

  ArrayRef<Definition> Program;
  /// Of a call, or of a variable that could be copied.
  std::vector<Way> Ways;
  std::vector<std::optional<uint64_t>> InlinedWeights;
  /// The number of the last walk that entered each definition.
  std::vector<uint32_t> Entered;
  uint32_t Walks = 0;
};

/// Whether the image must have it, even if nothing refers to it.
bool isRoot(const Definition &Each);

} // namespace offload

#endif

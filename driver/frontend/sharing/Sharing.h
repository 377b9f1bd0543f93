// Proves that other architectures see the program that this compile has parsed,
// and hands them its unoptimized code.

#ifndef OFFLOAD_DRIVER_FRONTEND_SHARING_SHARING_H
#define OFFLOAD_DRIVER_FRONTEND_SHARING_SHARING_H

#include "driver/frontend/Shortcuts.h"
#include "driver/frontend/sharing/ArchWatch.h"

namespace offload {

class Sharing {
public:
  /// \p Saved is what save() gave for the same peers, or empty.
  Sharing(ArrayRef<std::string> Args, ArrayRef<Peer> Peers,
          StringRef Saved = "");

  /// Call this before the parse.
  void watch(clang::Preprocessor &PP);
  /// Tries each peer that is left against what has been parsed, and returns
  /// whether any is left after that.
  bool prove();
  /// The proof so far, for a preamble to keep.
  std::string save() const;

  struct Candidate {
    const Peer &Who;
    /// Why it needs a parse of its own, or empty.
    std::string Obstacle;
    /// The macros and builtins that differ.
    llvm::StringSet<> Names;
    /// The processor and features that its functions have.
    Strings Attributes;
  };
  std::vector<Candidate> Candidates;

  /// \p M as the front end of \p To would have made it, for compileSharedParse.
  Expected<std::string> handOver(llvm::Module &M, const Candidate &To,
                                 unsigned Warnings) const;

private:
  ArrayRef<std::string> Args;
  ArchTrail Trail;
  /// How much of the script a preamble has proved.
  size_t Proved = 0;
  Strings OwnAttributes;
};

} // namespace offload

#endif

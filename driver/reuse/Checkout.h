// Lets a compile in one folder serve the same compile in another. The folders
// of -ffile-prefix-map, its roots, are left out of the keys. So is the current
// folder, unless the output records it.

#ifndef OFFLOAD_DRIVER_REUSE_CHECKOUT_H
#define OFFLOAD_DRIVER_REUSE_CHECKOUT_H

#include "driver/cache/FileFacts.h"

namespace offload {

class Checkout {
public:
  /// \p Args are a compile's, without those that name its outputs.
  explicit Checkout(ArrayRef<std::string> Args);

  /// \p Args as they would be in any checkout.
  Strings generic(ArrayRef<std::string> Args) const;

  /// Whether a module, which \p Print gives as text, is for this place alone.
  bool isNamedBy(bool HasDebugInfo,
                 llvm::function_ref<std::string()> Print) const;

  /// The current folder, and then the roots.
  Strings folders() const;

private:
  Strings Roots;
  std::string Here;
  bool RecordsHere = false;
};

/// From where a compile ran to where its result is wanted.
class Move {
public:
  Move() = default;
  /// Each is from folders(), for commands with equal keys.
  Move(ArrayRef<StringRef> From, ArrayRef<std::string> To);

  /// Empty if the compile would not simply read the files at their new places.
  std::optional<FileFacts> facts(FileFacts Old) const;
  std::string messages(StringRef Old) const;
  std::string dependencyFile(StringRef Old) const;

private:
  Strings From, To;
};

} // namespace offload

#endif

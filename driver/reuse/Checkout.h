// Lets a compile in one folder serve the same compile in another. The folders
// of -ffile-prefix-map, its roots, are left out of the keys. So is the current
// folder, unless the output records it.

#ifndef OFFLOAD_DRIVER_REUSE_CHECKOUT_H
#define OFFLOAD_DRIVER_REUSE_CHECKOUT_H

#include "driver/cache/DependencyManifest.h"
#include "driver/graph/Job.h"

namespace offload {

class Checkout {
public:
  explicit Checkout(const CompileDetails &Details) : Details(Details) {}

  /// Whether a module, which \p Print gives as text, is for this place alone.
  bool isNamedBy(bool HasDebugInfo,
                 llvm::function_ref<std::string()> Print) const;

  /// The current folder, and then the roots.
  Strings folders() const;

private:
  const CompileDetails &Details;
};

/// From where a compile ran to where its result is wanted.
class Move {
public:
  /// Each is from folders(), for commands with equal keys.
  Move(ArrayRef<std::string> From, ArrayRef<std::string> To);

  /// Empty if the compile would not simply read the files at their new places.
  std::optional<DependencyManifest> files(DependencyManifest Old) const;
  std::string messages(StringRef Old) const;
  std::string dependencyFile(StringRef Old) const;

private:
  Strings From, To;
};

} // namespace offload

#endif

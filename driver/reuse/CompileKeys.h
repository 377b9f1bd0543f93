// The keys of a compile. Its arguments and its source lead to a few lists of
// file facts, one for each state that its headers have been in. A list that
// still holds leads, with the device code to embed, to the result.

#ifndef OFFLOAD_DRIVER_REUSE_COMPILEKEYS_H
#define OFFLOAD_DRIVER_REUSE_COMPILEKEYS_H

#include "driver/frontend/Shortcuts.h"
#include "driver/reuse/Reuse.h"

namespace offload {

/// The arguments that a stage's result can depend on.
enum class Stage : uint8_t { FrontEnd, Backend, Preamble, SharedParse };
Strings argumentsFor(Stage Which, const Run &Job,
                     ArrayRef<std::string> Command);

class CompileCache {
public:
  explicit CompileCache(const Run &Job);

  bool restore() const;
  void keep(const Findings &Found) const;

  /// The key of the backend's result for a module from saveModule().
  Digest backendKey(StringRef Module) const;
  const Checkout &place() const { return Place; }

  struct Miss {
    std::string Why;
    /// Whether the source is all that has changed since it was last compiled.
    bool OnlySource = false;
  };
  Miss explainMiss() const;

private:
  bool restoreState(const Digest &State) const;
  Digest resultKey(const Digest &State) const;

  const Run &Job;
  Strings Args;
  Checkout Place;
  /// The definition of __CUDA_ARCH_LIST__, which counts only if it is used.
  std::string ArchList;
  Digest Key, LastKey;
};

} // namespace offload

#endif

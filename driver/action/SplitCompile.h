// Runs the backend of a device pass kernel by kernel: each part comes from the
// cache, from another machine or from a free core. The code is the same
// whichever it is. docs/parts.md has the rules.

#ifndef OFFLOAD_DRIVER_ACTION_SPLITCOMPILE_H
#define OFFLOAD_DRIVER_ACTION_SPLITCOMPILE_H

#include "driver/action/RemoteRunner.h"
#include "driver/cache/Store.h"
#include "driver/frontend/BackendWarnings.h"

namespace offload {

struct SplitServices {
  /// Null if parts are not kept.
  const Store *Cache = nullptr;
  /// Of the arguments that a part can depend on.
  Digest Options;
  /// Its job is also who lends slots and takes notes.
  RemoteExecutor Remote;
};

/// \p Args follow -cc1, and \p Module gives the result of saveModule(). The
/// result is empty if the module is to be compiled whole.
std::optional<CompiledModule>
compileInParts(ArrayRef<std::string> Args,
               llvm::function_ref<std::string()> Module,
               const SplitServices &Services);

} // namespace offload

#endif

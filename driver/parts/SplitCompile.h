// Runs the backend of a device pass in parts, and joins their code.

#ifndef OFFLOAD_DRIVER_PARTS_SPLITCOMPILE_H
#define OFFLOAD_DRIVER_PARTS_SPLITCOMPILE_H

#include "driver/action/JobServices.h"
#include "driver/frontend/BackendWarnings.h"

namespace offload {

/// \p Args follow -cc1, and \p Options covers those that a part can depend on.
/// \p Module gives the result of saveModule(). The result is empty if the
/// module is to be compiled whole.
std::optional<CompiledModule>
compileInParts(ArrayRef<std::string> Args, const Digest &Options,
               llvm::function_ref<std::string()> Module,
               const JobServices &Services);

} // namespace offload

#endif

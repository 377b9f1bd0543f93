// What the planner tells our own front end, beyond Clang's options. Each
// setting is a macro on the pass's command line, so every key and every printed
// plan has it.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_PASSSETTINGS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_PASSSETTINGS_H

#include "llvm/ADT/StringRef.h"

namespace offload {

/// The source is in nvcc's dialect.
inline constexpr llvm::StringLiteral NvccSetting = "__OFFLOAD_NVCC";
/// nvcc's -static-global-template-stub.
inline constexpr llvm::StringLiteral StaticStubsSetting =
    "__OFFLOAD_STATIC_STUBS";
/// nvcc's -device-entity-has-hidden-visibility.
inline constexpr llvm::StringLiteral HiddenEntitiesSetting =
    "__OFFLOAD_HIDDEN_ENTITIES";
/// The host compiler is GCC.
inline constexpr llvm::StringLiteral GccSetting = "__OFFLOAD_GCC";
/// The host's OpenMP code is to run on GCC's runtime.
inline constexpr llvm::StringLiteral GompSetting = "__OFFLOAD_GOMP";
/// --offload-verify=warn.
inline constexpr llvm::StringLiteral OnlyWarnsSetting = "__OFFLOAD_ONLY_WARNS";

} // namespace offload

#endif

// An OpenMP variable can be in several images of a process, with one copy on
// the host. libomptarget maps that to the image which registers it first, so
// the kernels of any other would read a stale value. An image whose code does
// not use the variable therefore leaves it to the one whose code does, and two
// that use it are an error: in the link if that sees both, or else when the
// second is loaded.

#ifndef OFFLOAD_RUNTIME_GLUE_VARIABLEGUARDS_H
#define OFFLOAD_RUNTIME_GLUE_VARIABLEGUARDS_H

#include "support/LLVM.h"

namespace offload {

/// The host symbols of an image's variables, by whether its code uses them.
struct OpenMPVariables {
  Strings Used, Unused;

  friend auto fieldsOf(OpenMPVariables &V) {
    return std::tie(V.Used, V.Unused);
  }
};

/// An image that uses a variable defines this, followed by the variable's name,
/// and holds its address there. It is strong, so that any linker refuses two
/// such images in one program or library.
inline constexpr llvm::StringLiteral VariableUserPrefix =
    "__offload_only_one_image_may_use.";

/// The explanation that follows the name of such a variable.
inline constexpr llvm::StringLiteral TwoImagesCure =
    "libomptarget would keep only one of the device copies up to date, so keep "
    "the kernels that use the variable in one library, or make it const";

} // namespace offload

#endif

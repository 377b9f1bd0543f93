// Device passes lay long double out as the host does, so that every type has
// one layout on both sides. A GPU has no such arithmetic: it computes in
// double, and converts to and from the host's format in memory.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_LONGDOUBLE_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_LONGDOUBLE_H

namespace llvm {
class Module;
struct fltSemantics;
} // namespace llvm

namespace offload {

/// Leaves no value of \p Format in \p M.
void lowerLongDouble(llvm::Module &M, const llvm::fltSemantics &Format);

} // namespace offload

#endif

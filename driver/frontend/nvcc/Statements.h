// A walk over a function's body that needs no stack for long expressions.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_STATEMENTS_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_STATEMENTS_H

#include "clang/AST/Stmt.h"

namespace offload {

/// \p Body may be null. What \p Visit puts around a child is not visited.
inline void forEachStatement(clang::Stmt *Body,
                             llvm::function_ref<void(clang::Stmt &)> Visit) {
  for (llvm::SmallVector<clang::Stmt *, 64> Rest = {Body}; !Rest.empty();)
    if (clang::Stmt *Code = Rest.pop_back_val()) {
      llvm::append_range(Rest, Code->children());
      Visit(*Code);
    }
}

} // namespace offload

#endif

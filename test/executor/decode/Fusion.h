// Finds the products that ptxas fuses into the sums that use them. nvcc leaves
// that to it for a * b - c, where LLVM writes an fma, so the two agree only if
// the executor fuses too.
//
// The rule is what ptxas 13.0 was seen to do: a mul without a rounding mode is
// fused if all that use it, through any mov or neg, are add or sub without a
// rounding mode and with the same type and .ftz.

#ifndef OFFLOAD_TEST_EXECUTOR_DECODE_FUSION_H
#define OFFLOAD_TEST_EXECUTOR_DECODE_FUSION_H

#include "test/executor/ptx/Syntax.h"

namespace offload::executor {

struct Product {
  /// The statement that sets the register: the mul, or a mov or neg.
  const Statement *Definition;
  Type Of;
};

/// For each register, the product that it holds, if that is fused. The blocks
/// must have been ordered.
std::vector<std::optional<Product>> findFusedProducts(const Body &Function);

} // namespace offload::executor

#endif

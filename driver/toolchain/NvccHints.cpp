#include "driver/toolchain/NvccHints.h"

using namespace llvm;

namespace offload {

std::vector<Hint> nvccHints() {
  struct Refused {
    StringLiteral Message, Code, Cure;
  };
  static constexpr Refused All[] = {
      {"conversions of a reinterpret_cast is not allowed in a constant",
       "a cast between a pointer and an integer in a device function's "
       "constant",
       "use offsetof, or 'const' for 'constexpr'"},
      {"member access into incomplete type",
       "a template that uses a class before that is defined",
       "define the class first"},
      {"variable-sized object may not be initialized",
       "more initializers of arrays of variable length", "assign the elements"},
      {"cannot compute with __float128", "__float128 for sm_100 and later",
       "use 'double'"},
      {"tile functions are not supported", "tile functions", "write a kernel"}};
  std::vector<Hint> Hints;
  for (const Refused &Each : All)
    Hints.push_back(
        {Each.Message.str(),
         ("nvcc accepts " + Each.Code + ", and Clang does not; " + Each.Cure +
          ", or leave this source to nvcc with --offload-use-nvcc")
             .str()});
  return Hints;
}

} // namespace offload

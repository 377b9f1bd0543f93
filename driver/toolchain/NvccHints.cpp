#include "driver/toolchain/NvccHints.h"

using namespace llvm;

namespace offload {

std::vector<Hint> nvccHints() {
  struct Refused {
    StringLiteral Message, Code, Cure;
  };
  static constexpr Refused All[] = {
      {"ordered comparison between pointer and zero",
       "a pointer that is compared with 0 by < or >", "use != or =="},
      {"arithmetic on a pointer to void", "arithmetic on 'void *'",
       "cast the pointer to 'char *'"},
      {"cast from pointer to smaller type",
       "a cast from a pointer to a smaller integer",
       "cast to 'uintptr_t' first"},
      {"variable-sized object may not be initialized",
       "an initializer for an array of variable length", "use memset"},
      {"cannot use variable-length arrays in",
       "a 'const' floating-point variable in an array's length",
       "make such a variable 'constexpr'"},
      {"missing 'typename' prior to dependent type name",
       "some dependent types without 'typename' in device code",
       "add that keyword"},
      {"should return a value [", "'return;' in a function that has a result",
       "give it a value"},
      {"through variadic function; call will abort",
       "a class with a constructor as a variadic argument", "pass a pointer"}};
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

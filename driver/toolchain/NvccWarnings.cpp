#include "driver/toolchain/NvccWarnings.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

ArrayRef<NvccWarning> nvccWarnings() {
  static constexpr NvccWarning All[] = {
      {"delete-incomplete", "414 delete_of_incomplete_class"},
      {"deprecated-declarations", "1215 1216 1444 deprecated_entity "
                                  "deprecated_entity_with_custom_message"},
      {"division-by-zero", "39 179 divide_by_zero mod_by_zero"},
      {"format-extra-args", "225 too_many_printf_args"},
      {"format-insufficient-args", "224 too_few_printf_args"},
      {"format-invalid-specifier", "226 bad_printf_format_string"},
      // CrossCalls.cpp reports these.
      {"gpu-maybe-wrong-side", "20011 20014"},
      {"integer-overflow", "61 integer_overflow"},
      {"return-stack-address", "430 1056 return_ref_init_requires_temp "
                               "returning_ptr_to_local_variable"},
      {"return-type", "940 implicit_return_from_non_void_function"},
      {"shift-count-negative", "62 negative_shift_count"},
      {"shift-count-overflow", "63 shift_count_too_large"},
      {"unused-but-set-variable", "550 set_but_not_used"},
      {"unused-comparison", "174 expr_has_no_effect"},
      {"unused-label", "177 declared_but_not_referenced"},
      {"unused-result", "1650 2809"},
      {"unused-variable", "177 declared_but_not_referenced"},
      {"writable-strings", "2464"}};
  return All;
}

SmallVector<StringRef> warningGroupsFor(StringRef Name) {
  SmallVector<StringRef> Groups;
  for (const NvccWarning &Each : nvccWarnings())
    if (is_contained(split(Each.Names, ' '), Name))
      Groups.push_back(Each.Group);
  return Groups;
}

} // namespace offload

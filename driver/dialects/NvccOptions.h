// The options of nvcc 12 and 13, and what becomes of each.

#ifndef OFFLOAD_DRIVER_DIALECTS_NVCCOPTIONS_H
#define OFFLOAD_DRIVER_DIALECTS_NVCCOPTIONS_H

#include "support/LLVM.h"

namespace offload {

struct NvccOption {
  enum Syntax : uint8_t { Flag, Value, Number, List };
  enum Meaning : uint8_t {
    /// Text has the words for Clang, in which % is the value.
    ForClang,
    /// It is asked for by name. Text has the values that it may have, or is
    /// empty.
    Setting,
    /// It chooses what the command makes.
    Phase,
    NoEffect,
    /// Text says why.
    Refused
  };

  /// Without their dashes.
  StringRef Long, Short;
  Syntax Takes;
  Meaning Is;
  StringRef Text = "";

  bool isClangsToo() const;
};

ArrayRef<NvccOption> nvccOptions();
/// \p Name has its dashes. Null if nvcc has no such option.
const NvccOption *nvccOptionNamed(StringRef Name);

} // namespace offload

#endif

// Says which shortcuts each option of Clang's front end allows.

#ifndef OFFLOAD_DRIVER_FRONTEND_OPTIONCLASSES_H
#define OFFLOAD_DRIVER_FRONTEND_OPTIONCLASSES_H

#include "support/LLVM.h"
#include "llvm/ADT/StringMap.h"

namespace offload {

/// Parsing stands for both preambles and the shared parse.
enum class RulesOut : uint8_t {
  Nothing,
  Preamble,
  Sharing,
  Parsing,
  Everything
};

struct OptionClass {
  RulesOut Effect;
  /// A sentence about one of them, without its subject.
  StringRef Reason;
  StringRef Options;
};

const llvm::StringMap<const OptionClass *> &classifiedOptions();

/// An option that has not been classified rules out everything.
const OptionClass &classOf(StringRef Option);

} // namespace offload

#endif

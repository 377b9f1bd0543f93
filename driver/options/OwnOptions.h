// The table that OwnOptions.td describes.

#ifndef OFFLOAD_DRIVER_OPTIONS_OWNOPTIONS_H
#define OFFLOAD_DRIVER_OPTIONS_OWNOPTIONS_H

#include "support/LLVM.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Option/Option.h"

namespace offload {

namespace own {
enum ID : uint8_t {
  OPT_INVALID = 0,
#define OPTION(...) LLVM_MAKE_OPT_ID(__VA_ARGS__),
#include "driver/options/OwnOptions.inc"
#undef OPTION
};
} // namespace own

/// The option that \p Name, which has no "=", stands for. It is not valid
/// unless that is one of ours.
llvm::opt::Option ownOptionNamed(StringRef Name);

/// Our part of --help.
void printOwnOptions(llvm::raw_ostream &Out);

} // namespace offload

#endif

// Reads the command line of clang-linker-wrapper, which the driver takes when
// it is called offload-linker-wrapper.

#ifndef OFFLOAD_DRIVER_OPTIONS_WRAPPERLINE_H
#define OFFLOAD_DRIVER_OPTIONS_WRAPPERLINE_H

#include "support/LLVM.h"

namespace offload {

struct WrapperLine {
  /// The driver's arguments for the same device link, with its name first.
  Strings Driver;
  /// The host linker and its arguments.
  Strings HostLink;
  std::string HostTriple;
  bool WantsHelp = false;

  /// \p Argv starts with the program. Response files are expanded.
  static Expected<WrapperLine> parse(ArrayRef<std::string> Argv);
};

extern const char *const WrapperHelp;

} // namespace offload

#endif

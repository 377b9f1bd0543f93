// A command line of nvcc's, parsed.

#ifndef OFFLOAD_DRIVER_DIALECTS_NVCCLINE_H
#define OFFLOAD_DRIVER_DIALECTS_NVCCLINE_H

#include "driver/dialects/NvccOptions.h"

namespace offload {

class NvccLine {
public:
  /// Reads the options files, NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS too.
  static Expected<NvccLine> parse(ArrayRef<std::string> Args);

  /// An item of a list is an argument of its own.
  struct Argument {
    const NvccOption *Option;
    std::string Value;
  };
  std::vector<Argument> Arguments;
  Strings Inputs;
  /// Whether it is a command for Clang, as CMake writes, that may have some of
  /// nvcc's options among Clang's.
  bool IsClangs = false;
  /// Clang's options and ours. If IsClangs, these have the inputs too.
  Strings ForClang;
  /// Options that nvcc does not know, and is to forward.
  Strings Unknown;

  /// Each takes an option's short name.
  bool has(StringRef Name) const { return !all(Name).empty(); }
  Strings all(StringRef Name) const;
  std::string last(StringRef Name, StringRef Otherwise = "") const;
  /// Of an option that nvcc passes on through a shell.
  Strings words(StringRef Name) const;

private:
  Error read(ArrayRef<std::string> Args, unsigned Depth);
  Error add(const NvccOption &Option, StringRef Spelling, StringRef Value,
            unsigned Depth);
};

} // namespace offload

#endif

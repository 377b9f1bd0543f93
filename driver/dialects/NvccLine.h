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
  /// Ours, and the few of Clang's that every name of the driver takes.
  Strings Own;
  /// Options that nvcc does not know, and is to forward.
  Strings Unknown;

  /// Each takes an option's short name.
  bool has(StringRef Name) const { return !all(Name).empty(); }
  Strings all(StringRef Name) const;
  std::string last(StringRef Name, StringRef Otherwise = "") const;
  /// Of an option that nvcc passes on through a shell.
  Strings words(StringRef Name) const;
  /// nvcc's options as they were typed, without those that are \p Left out, and
  /// with the contents of the options files.
  Strings typedWithout(llvm::function_ref<bool(const NvccOption &)> Left) const;
  /// Fails if it has an option that only NVIDIA's compiler can follow.
  Error checkSupported() const;

private:
  Error read(ArrayRef<std::string> Args, unsigned Depth);
  Error add(const NvccOption &Option, StringRef Spelling, StringRef Value,
            unsigned Depth);

  /// The option is null for an unknown one.
  std::vector<std::pair<const NvccOption *, Strings>> Typed;
};

} // namespace offload

#endif

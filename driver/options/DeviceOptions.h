// The user's options as they apply to the device link of one target.

#ifndef OFFLOAD_DRIVER_OPTIONS_DEVICEOPTIONS_H
#define OFFLOAD_DRIVER_OPTIONS_DEVICEOPTIONS_H

#include "bundler/DeviceTarget.h"
#include "driver/options/CommandLine.h"

namespace offload {

class DeviceOptions {
public:
  /// Unwraps the -Xarch_ and -Xopenmp-target options that apply to \p Target.
  DeviceOptions(const CommandLine &Line, const DeviceTarget &Target);

  using IDs = std::initializer_list<opt::ID>;

  /// The options that match, to pass on to Clang.
  Strings render(IDs Wanted) const;
  /// Only their values.
  Strings values(IDs Wanted) const;
  /// The values of -Xoffload-linker and -Xoffload-linker-<triple>.
  Strings linkerArgs() const;

private:
  std::vector<const llvm::opt::Arg *> matching(IDs Wanted) const;

  const CommandLine &Line;
  std::string Triple;
  std::vector<const llvm::opt::Arg *> Options;
  std::vector<llvm::opt::InputArgList> Unwrapped;
};

} // namespace offload

#endif

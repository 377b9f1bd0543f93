// Decides which device images a link makes.

#ifndef OFFLOAD_WRAPPER_SELECT_TARGETCHOICE_H
#define OFFLOAD_WRAPPER_SELECT_TARGETCHOICE_H

#include "wrapper/inputs/InputScan.h"

namespace offload {

/// Comes before each requested CUDA architecture if the link is to make those
/// and no others, as nvcc's does.
inline constexpr llvm::StringLiteral DictatedPrefix = "only-";
Strings dictatedCudaArchitectures(ArrayRef<std::string> Requested);

struct PossibleTarget {
  DeviceTarget Target;
  /// Whether it is made whichever archive members turn out to be linked.
  bool Certain = false;
};

/// What chooseTargets may return for some selection among \p FatObjects.
/// \p Requested holds the architectures that the command line names.
std::vector<PossibleTarget>
possibleTargets(ArrayRef<const FatObject *> FatObjects,
                ArrayRef<std::string> Requested);

/// The images to make of the objects that are \p Linked. Each needs the code of
/// those with entries, and of the \p Called ones.
std::vector<DeviceTarget>
chooseTargets(ArrayRef<const FatObject *> Linked,
              const std::set<const FatObject *> &Called,
              ArrayRef<std::string> Requested);

} // namespace offload

#endif

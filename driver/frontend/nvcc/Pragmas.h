// nvcc's own pragmas.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_PRAGMAS_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_PRAGMAS_H

#include <vector>

namespace clang {
class Preprocessor;
class SourceLocation;
} // namespace clang

namespace offload {

/// \p Unchecked, unless it is null, gets the place of each pragma that allows
/// the next function to call the other side.
void addNvccPragmas(clang::Preprocessor &PP,
                    std::vector<clang::SourceLocation> *Unchecked);

} // namespace offload

#endif

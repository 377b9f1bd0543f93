// What nvcc prints about itself, in the forms that build systems parse.

#ifndef OFFLOAD_DRIVER_DIALECTS_NVCCANSWERS_H
#define OFFLOAD_DRIVER_DIALECTS_NVCCANSWERS_H

#include "driver/dialects/NvccFlags.h"

namespace offload {

void printNvccHelp(llvm::raw_ostream &Out);

/// \p Release is the toolkit's cudaReleaseText().
void printNvccVersion(llvm::raw_ostream &Out, StringRef Release);

/// --list-gpu-code and --list-gpu-arch
void printArchitectures(llvm::raw_ostream &Out, const NvccLine &Line,
                        ArrayRef<std::string> Known);

/// The variables that -v and --dryrun start with.
void printNvccVariables(llvm::raw_ostream &Out, const NvccFlags &Flags);

} // namespace offload

#endif

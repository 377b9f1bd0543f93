// Has a preprocessor give Clang's parser what nvcc's would understand.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_PREPROCESSING_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_PREPROCESSING_H

#include <vector>

namespace clang {
class CompilerInstance;
class Preprocessor;
class SourceLocation;
} // namespace clang

namespace offload {

/// \p Unchecked, unless it is null, gets the place of each pragma that allows
/// the next function to call the other side. (Pragmas.cpp)
void prepareNvccPreprocessor(clang::Preprocessor &PP,
                             std::vector<clang::SourceLocation> *Unchecked);

/// The part of that which watches the tokens. (Tokens.cpp)
void repairNvccTokens(clang::Preprocessor &PP);

/// Leaves out the warnings that nvcc would not give. (Warnings.cpp)
void warnAsNvccDoes(clang::CompilerInstance &Compiler);

} // namespace offload

#endif

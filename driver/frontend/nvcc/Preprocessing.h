// Has a preprocessor give Clang's parser what nvcc's would understand.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_PREPROCESSING_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_PREPROCESSING_H

#include "support/LLVM.h"

namespace clang {
class CompilerInstance;
class Preprocessor;
class SourceLocation;
class Token;
} // namespace clang

namespace offload {

/// \p Unchecked, unless it is null, gets the place of each pragma that allows
/// the next function to call the other side. (Pragmas.cpp)
void prepareNvccPreprocessor(clang::Preprocessor &PP,
                             std::vector<clang::SourceLocation> *Unchecked);

/// The part of that which watches the tokens. (Tokens.cpp)
void repairNvccTokens(clang::Preprocessor &PP);

/// The parser gets \p Rest next. (Tokens.cpp)
void putBack(clang::Preprocessor &PP, ArrayRef<clang::Token> Rest);

/// The part of that which answers __has_feature. (HostFeatures.cpp)
void offerHostFeatures(clang::Preprocessor &PP);

/// Whether Clang goes on after this error just as nvcc does without one.
/// (Recoveries.cpp)
bool recoversAsNvccDoes(unsigned ID, clang::SourceLocation Where,
                        const clang::CompilerInstance &Compiler);

/// Whether that diagnostic is about the source. The others are the driver's,
/// the backend's and our own. (Warnings.cpp)
bool isAboutSource(unsigned ID);

/// Leaves out the warnings that nvcc would not give. (Warnings.cpp)
void warnAsNvccDoes(clang::CompilerInstance &Compiler);

} // namespace offload

#endif

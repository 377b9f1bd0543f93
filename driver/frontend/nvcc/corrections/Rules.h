// For code that nvcc accepts and Clang refuses, the edits that say the same in
// standard C++. The names in __offload are those of nvcc/corrections.h.
//
// An edit in a template holds for all its instantiations. So it either leaves
// their meaning alone, or is an error in those that it does not suit.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_CORRECTIONS_RULES_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_CORRECTIONS_RULES_H

#include "driver/frontend/nvcc/corrections/TokenEdits.h"

namespace clang {
class CompilerInstance;
class Diagnostic;
class FunctionDecl;
} // namespace clang

namespace offload {

using TokenEdits = std::vector<TokenEdit>;

/// \p Said is an error or one of its notes. Empty if there is no rule for it.
TokenEdits editsFor(const clang::Diagnostic &Said,
                    const clang::CompilerInstance &Compiler);

/// The template in whose body Clang has found \p Error, if nvcc would not look
/// for that before an instantiation. Otherwise null.
const clang::FunctionDecl *
templateToBlame(const clang::Diagnostic &Error,
                const clang::CompilerInstance &Compiler);

/// Drops its body, unless the parse has instantiated it.
TokenEdits editsForUnused(const clang::FunctionDecl &Template,
                          const clang::CompilerInstance &Compiler);

} // namespace offload

#endif

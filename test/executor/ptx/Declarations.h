// Parses what modules and function bodies both have: declarations of variables,
// and lists of parameters.

#ifndef OFFLOAD_TEST_EXECUTOR_PTX_DECLARATIONS_H
#define OFFLOAD_TEST_EXECUTOR_PTX_DECLARATIONS_H

#include "test/executor/ptx/Lexer.h"

namespace offload::executor {

/// Starts at the state space, and stops before the ";".
std::vector<Declaration> parseDeclarations(Lexer &In);

/// Parses "(results) name (parameters)", where both lists are optional, and
/// returns the name.
StringRef parseSignature(Lexer &In, Signature &Into);

} // namespace offload::executor

#endif

// Takes out of a preamble the work that every compile would repeat at its end,
// and that cannot change its result.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_PREAMBLETRIMMING_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_PREAMBLETRIMMING_H

#include "clang/Basic/SourceLocation.h"
#include <vector>

namespace clang {
class Decl;
class Sema;
class ValueDecl;
} // namespace clang

namespace offload {

/// Clang loads every function, to report its deferred diagnostics if it is
/// emitted although nothing calls it. An inline or static one is not.
void forgetDiscardableRoots(clang::Sema &Parsed);
/// Unless the source goes on to instantiate it explicitly. Call this for each
/// of the source's declarations.
void recallRoot(clang::Sema &Parsing, clang::Decl *Declared);

using Instantiations =
    std::vector<std::pair<clang::ValueDecl *, clang::SourceLocation>>;

/// A device pass instantiates the host functions that the standard library's
/// headers use, such as those of std::u16string, and never emits them. This
/// takes those that involve nothing of the user's off the list.
Instantiations takeLibraryInstantiations(clang::Sema &Parsed);
/// Performs them, once, to show that they give neither code nor diagnostics.
void performOnly(clang::Sema &Parsed, const Instantiations &Taken);

} // namespace offload

#endif

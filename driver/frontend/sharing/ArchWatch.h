// Follows the names that may mean something else on another architecture:
// predefined macros, builtins, and macros that are defined under conditions on
// those. It writes down what the other's preprocessor must agree with for the
// two to see the same tokens.

#ifndef OFFLOAD_DRIVER_FRONTEND_SHARING_ARCHWATCH_H
#define OFFLOAD_DRIVER_FRONTEND_SHARING_ARCHWATCH_H

#include "bundler/LLVM.h"
#include "llvm/ADT/StringSet.h"
#include <map>
#include <set>

namespace clang {
class Preprocessor;
} // namespace clang

namespace offload {

struct ArchTrail {
  /// Directives that give an error where a condition goes the other way, or
  /// where a macro that is used has another definition.
  std::string Script;
  /// The macros that the script defines under conditions, and the words that
  /// their definitions can hold.
  std::map<std::string, std::set<std::string>> Derived;
  /// Where each name was first used in code. The empty name stands for
  /// something that the script cannot check.
  std::map<std::string, std::string> Uses;
};

/// Keeps \p Trail up to date while \p PP runs.
void watchArchNames(clang::Preprocessor &PP, const llvm::StringSet<> &Names,
                    ArchTrail &Trail);

} // namespace offload

#endif

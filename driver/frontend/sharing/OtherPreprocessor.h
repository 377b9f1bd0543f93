// Another architecture's own preprocessor, run beside this compile to see
// whether it gives the same program.

#ifndef OFFLOAD_DRIVER_FRONTEND_SHARING_OTHERPREPROCESSOR_H
#define OFFLOAD_DRIVER_FRONTEND_SHARING_OTHERPREPROCESSOR_H

#include "driver/frontend/internals/TokenTrace.h"
#include "driver/frontend/sharing/Sharing.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Parse/Parser.h"

namespace offload {

class OtherPreprocessor : clang::SyntaxOnlyAction {
public:
  /// Null if its compile would not start.
  static std::unique_ptr<OtherPreprocessor>
  start(ArrayRef<std::string> Args, CompileObserver &Observer,
        const OtherPassSetup &Prepare);

  /// Runs to the end of the source, or to a pause. Returns how it first departs
  /// from \p Own, or nothing.
  std::string compare(const TokenTrace &Own);
  /// Makes compare() return. Call it from a pragma of \p PP.
  static void pause(clang::Preprocessor &PP);

  const clang::CompilerInstance &compiler() const { return *Compiler; }
  ArrayRef<std::string> dependencies() const;

private:
  clang::IgnoringDiagConsumer Silence;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::shared_ptr<DependencyList> Dependencies;
  std::optional<TokenTrace> Trace;
  /// It parses nothing, but its handlers decide how each pragma is read.
  std::optional<clang::Parser> Pragmas;
};

} // namespace offload

#endif

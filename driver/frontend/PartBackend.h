// Runs a compile's own passes and code generator on the parts of its module.

#ifndef OFFLOAD_DRIVER_FRONTEND_PARTBACKEND_H
#define OFFLOAD_DRIVER_FRONTEND_PARTBACKEND_H

#include "driver/frontend/Frontend.h"

namespace offload {

/// It takes over the streams and the -mllvm options of its process.
class PartBackend {
public:
  /// \p Args follow -cc1.
  explicit PartBackend(ArrayRef<std::string> Args);
  ~PartBackend();

  /// \p Bitcode is a PartModule's. The result is empty if there was a message
  /// that cannot be given again, and no other part may then follow.
  std::optional<CompiledModule> compile(StringRef Bitcode);

private:
  std::unique_ptr<clang::DiagnosticConsumer> Said;
  std::unique_ptr<clang::CompilerInstance> Compiler;
};

/// The value of -target-cpu in \p Args, which are a pass's.
StringRef processorIn(ArrayRef<std::string> Args);

/// Has the PartBackend compile \p Part for the processor that \p Own has in
/// common with others, if it suits that one. Either way, the part then names
/// its processor.
void chooseProcessor(llvm::Module &Part, StringRef Own);

} // namespace offload

#endif

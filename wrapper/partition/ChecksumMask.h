// DWARF 5 records a checksum of each source, which any edit changes. So parts
// are compiled with a placeholder that follows from the file's name, and their
// objects get the true checksum afterwards.

#ifndef OFFLOAD_WRAPPER_PARTITION_CHECKSUMMASK_H
#define OFFLOAD_WRAPPER_PARTITION_CHECKSUMMASK_H

#include "support/LLVM.h"

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

class ChecksumMask {
public:
  /// Puts the placeholders into \p Bitcode, from which \p M has been loaded.
  void apply(const llvm::Module &M, std::string &Bitcode);
  /// Its line table must not be compressed.
  Error undoIn(std::string &Object) const;

private:
  /// Each placeholder with its checksum, as bytes.
  std::vector<std::pair<std::string, std::string>> Replaced;
};

} // namespace offload

#endif

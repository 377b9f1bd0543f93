// Gathers a part's code from its sources into one module, which holds no
// trace of what else those sources have.

#ifndef OFFLOAD_WRAPPER_PARTITION_PARTMODULE_H
#define OFFLOAD_WRAPPER_PARTITION_PARTMODULE_H

#include "support/Attempt.h"
#include "wrapper/partition/Part.h"
#include "wrapper/partition/Summary.h"

namespace offload {

/// Named metadata that lists the members whose role is Copy.
inline constexpr llvm::StringLiteral CopiesList = "offload.copies";
/// The attribute of the members that have other callers.
inline constexpr llvm::StringLiteral HasOtherCallers = "offload-other-callers";

/// The module flags that the whole program would have, as text. It declines if
/// they conflict.
Attempt<std::string> mergeFlags(ArrayRef<Summary> Files);

/// Removes what describes the unit as a whole, which is left to the part that
/// is its home, and keeps what describes \p Moved.
void trimDebugInfo(llvm::Module &Source, ArrayRef<llvm::GlobalValue *> Moved);

class PartModule {
public:
  /// \p Read gives the bytes of a file by its number.
  static Expected<PartModule>
  gather(const Part &Recipe, StringRef Flags,
         llvm::function_ref<Expected<StringRef>(uint32_t)> Read,
         PartOf Whole = PartOf::Link);
  PartModule(PartModule &&) noexcept;
  ~PartModule();

  llvm::Module &code() { return *IR; }
  /// What identifies it. Bitcode would not do, since it lists the kinds of
  /// metadata and the memory scopes that the inputs use anywhere.
  std::string text() const;
  Expected<std::string> bitcode() const;

private:
  PartModule();

  std::unique_ptr<llvm::LLVMContext> Context;
  std::unique_ptr<llvm::Module> IR;
};

} // namespace offload

#endif

// Clang makes relocatable device code refer to each kernel and variable that
// its host code uses and another file defines. The device link would then fail
// if that file's device code is finished, although the program is sound: the
// file registers them itself. This takes such references out.

#ifndef OFFLOAD_WRAPPER_EDIT_HOSTREFERENCES_H
#define OFFLOAD_WRAPPER_EDIT_HOSTREFERENCES_H

#include "wrapper/select/MemberSelection.h"
#include "llvm/ADT/StringSet.h"

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace offload {

class HostReferences {
public:
  explicit HostReferences(LinkContext &Link) : Link(Link) {}

  /// Edits the \p Inputs of one device link.
  Error release(llvm::MutableArrayRef<DeviceLinkInput> Inputs);

  /// A severed object or a shared library leaves host symbols for a later link
  /// to define. This releases those, once all \p Inputs have been chosen.
  Error releaseUndefined(llvm::MutableArrayRef<DeviceLinkInput> Inputs);

private:
  const llvm::StringSet<> &registeredElsewhere();
  Error release(llvm::MutableArrayRef<DeviceLinkInput> Inputs,
                const llvm::StringSet<> &Outside);

  LinkContext &Link;
  std::optional<llvm::StringSet<>> Names;
};

/// Nulls the references in a device module's list that \p Drops accepts. False
/// if it has no such list.
bool dropHostReferences(llvm::Module &M,
                        llvm::function_ref<bool(llvm::Value &)> Drops);

/// Whether \p Input registers device code of its own.
bool hasFinishedCode(const OtherInput &Input);

} // namespace offload

#endif

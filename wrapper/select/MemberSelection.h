// Decides which objects and archive members go into the device link: those
// that the host linker takes, and those that only device code refers to.

#ifndef OFFLOAD_WRAPPER_SELECT_MEMBERSELECTION_H
#define OFFLOAD_WRAPPER_SELECT_MEMBERSELECTION_H

#include "support/files/Symbols.h"
#include "wrapper/inputs/InputScan.h"

namespace offload {

struct DeviceLinkInput {
  const FatObject *From;
  DeviceImage Image;
};

struct DeviceLink {
  DeviceTarget Target;
  /// In the host linker's order, so that both prefer the same definitions.
  std::vector<DeviceLinkInput> Inputs;
};

struct Selection {
  std::vector<const FatObject *> Linked;
  /// Those among them that only device code refers to. The host link has to
  /// take these too, or their variables would not register.
  std::vector<const FatObject *> Forced;
  std::vector<DeviceLink> Links;
};

/// What the passes of the select step work on.
struct LinkContext {
  std::string Linker;
  LinkLine Line;
  ScannedInputs Inputs;
  SymbolCache Symbols;

  /// \p Command is the host linker's.
  static Expected<LinkContext> read(ArrayRef<std::string> Command);
};

/// Files that this writes start with \p Scratch.
Expected<Selection> selectMembers(LinkContext &Link,
                                  ArrayRef<std::string> RequestedArchs,
                                  StringRef Scratch);

/// The index of the file before which forced members go: the first library.
/// There they resolve as if they had been taken from it.
std::optional<size_t> forcedMembersPlace(ArrayRef<FatObject> FatObjects);

/// The file in which the host linker finds the forced member \p Object.
std::string forcedMemberPath(const FatObject &Object, StringRef Scratch);

/// Writes those files, and lists them.
Expected<Strings> writeForcedMembers(ArrayRef<const FatObject *> Forced,
                                     StringRef Scratch);

} // namespace offload

#endif

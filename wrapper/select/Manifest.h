// What the select step tells the later steps of a link: the objects that are in
// it, and what they register.

#ifndef OFFLOAD_WRAPPER_SELECT_MANIFEST_H
#define OFFLOAD_WRAPPER_SELECT_MANIFEST_H

#include "runtime-glue/VariableGuards.h"
#include "wrapper/select/MemberSelection.h"

namespace offload {

struct LinkedObject {
  std::string Name;
  /// What it has device code for.
  std::vector<DeviceTarget> Targets;
  std::vector<HostEntry> Entries;
  /// If not, its entries go into the table.
  bool RegistersItself = false;
};

struct ListedLink {
  DeviceTarget Target;
  /// The name of each input's object.
  Strings Objects;
  /// The file that lists the inputs themselves.
  std::string InputList;
};

struct LinkManifest {
  std::vector<LinkedObject> Objects;
  std::vector<ListedLink> Links;
  /// The symbols by which objects that register themselves find the HIP image.
  Strings SharedSymbols;
  /// The host symbols that other libraries and the program must not preempt.
  Strings ProtectedSymbols;
  /// Those that must not preempt a shared library's.
  Strings HiddenSymbols;
  /// Whether the user supplies an object that registers the entry table.
  bool HasOwnWrapper = false;
  /// The IDs of the modules in nvcc's format.
  Strings NvccModules;
  /// Whether host code calls CudaLoadModule.
  bool LoadsOnDemand = false;
  OpenMPVariables Variables;

  /// Without the links, which have yet to be written, or the variables.
  static Expected<LinkManifest> of(LinkContext &Link,
                                   ArrayRef<const FatObject *> Linked);
  static Expected<LinkManifest> read(StringRef Path);
  std::string bytes() const;
};

} // namespace offload

#endif

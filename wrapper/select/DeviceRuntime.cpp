#include "wrapper/select/DeviceRuntime.h"
#include "wrapper/inputs/NvccObjects.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace offload {

/// The undefined symbols that are named as the runtime's are.
static DenseSet<StringRef> runtimeCalls(const DeviceLink &Device,
                                        SymbolCache &Symbols) {
  DenseSet<StringRef> Needed;
  for (const DeviceLinkInput &Input : Device.Inputs)
    for (const Symbol &Sym : Symbols.of(Input.Image.Bytes))
      if (Sym.isNeeded() && StringRef(Sym.Name).ltrim('_').starts_with("cuda"))
        Needed.insert(Sym.Name);
  for (const DeviceLinkInput &Input : Device.Inputs)
    for (const Symbol &Sym : Symbols.of(Input.Image.Bytes))
      if (Sym.isExported())
        Needed.erase(Sym.Name);
  return Needed;
}

Error addDeviceRuntime(LinkContext &Link, Selection &Chosen,
                       StringRef Archive) {
  auto Links = make_filter_range(Chosen.Links, [](const DeviceLink &Device) {
    return Device.Target.Kind == object::OFK_Cuda;
  });
  FatObject *Runtime = nullptr;
  bool IsCalled = false;
  for (const DeviceLink &Device : Links) {
    DenseSet<StringRef> Needed = runtimeCalls(Device, Link.Symbols);
    if (!Needed.empty() && !Runtime)
      if (Error E = findDeviceRuntime(Link.Inputs, Archive).moveInto(Runtime))
        return E;
    if (!Runtime)
      continue;
    if (Error E = unpackImages(*Runtime, Device.Target, Link.Inputs))
      return E;
    for (const DeviceImage *Image : Runtime->imagesFor(Device.Target))
      for (const Symbol &Sym : Link.Symbols.of(Image->Bytes))
        IsCalled |= Sym.isExported() && Needed.contains(Sym.Name);
  }
  if (!IsCalled) {
    Link.Inputs.DeviceRuntime.reset();
    return Error::success();
  }
  // Its host code registers its variables, so every image must have them.
  for (DeviceLink &Device : Links) {
    if (Error E = unpackImages(*Runtime, Device.Target, Link.Inputs))
      return E;
    for (const DeviceImage *Image : Runtime->imagesFor(Device.Target))
      Device.Inputs.push_back({Runtime, *Image});
  }
  Chosen.Linked.push_back(Runtime);
  return Error::success();
}

} // namespace offload

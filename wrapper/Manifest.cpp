#include "wrapper/Manifest.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace offload {

Expected<LinkManifest> LinkManifest::of(LinkContext &Link,
                                        ArrayRef<const Carrier *> Linked) {
  LinkManifest Manifest{.HasOwnWrapper = Link.Inputs.HasOwnWrapper};
  std::set<std::string> Shared;
  for (const Carrier *Object : Linked) {
    LinkedObject &Listed = Manifest.Objects.emplace_back();
    Listed.Name = Object->name();
    Listed.RegistersItself = Object->RegistersItself;
    for (const DeviceImage &Image : Object->Images)
      Listed.Targets.push_back(Image.Target);
    if (Error E = Object->entries().moveInto(Listed.Entries))
      return E;
    if (Object->RegistersItself)
      for (const Symbol &Sym : Link.Symbols.of(Object->Bytes))
        if (Sym.Global && (!Sym.Defined || Sym.Weak) &&
            (Sym.Name.starts_with(HipImagePrefix) ||
             Sym.Name.starts_with(HipHandlePrefix)))
          Shared.insert(Sym.Name);
  }
  Manifest.SharedSymbols.assign(Shared.begin(), Shared.end());
  return Manifest;
}

// The file is a row of numbers and texts. It is not JSON, since paths need not
// be UTF-8. One function for each type serves for writing and for reading.

namespace {

struct Writer {
  template <class Number> void number(Number &Value) {
    encodeULEB128(static_cast<uint64_t>(Value), Out);
  }
  void text(std::string &Value) { Out << Value << '\0'; }
  template <class T> void count(std::vector<T> &List) {
    encodeULEB128(List.size(), Out);
  }

  raw_ostream &Out;
};

struct Reader {
  template <class Number> void number(Number &Value) {
    Value = static_cast<Number>(Data.getULEB128(At));
  }
  void text(std::string &Value) { Value = Data.getCStrRef(At); }
  template <class T> void count(std::vector<T> &List) {
    List.resize(std::min<uint64_t>(Data.getULEB128(At), Data.size()));
  }

  DataExtractor Data;
  DataExtractor::Cursor At{0};
};

} // namespace

static void transfer(auto &File, std::string &Text) { File.text(Text); }

static void transfer(auto &File, DeviceTarget &Target) {
  File.number(Target.Kind);
  File.text(Target.Triple);
  File.text(Target.Arch);
}

static void transfer(auto &File, HostEntry &Entry) {
  File.number(Entry.Kind);
  File.number(Entry.Flags);
  File.number(Entry.Size);
  File.text(Entry.Name);
  File.count(Entry.Shadows);
  for (std::string &Shadow : Entry.Shadows)
    File.text(Shadow);
}

template <class T> static void transfer(auto &File, std::vector<T> &List) {
  File.count(List);
  for (T &Element : List)
    transfer(File, Element);
}

static void transfer(auto &File, LinkManifest &Manifest) {
  File.count(Manifest.Objects);
  for (LinkedObject &Object : Manifest.Objects) {
    File.text(Object.Name);
    transfer(File, Object.Targets);
    transfer(File, Object.Entries);
    File.number(Object.RegistersItself);
  }
  File.count(Manifest.Links);
  for (ListedLink &Link : Manifest.Links) {
    transfer(File, Link.Target);
    transfer(File, Link.Objects);
    File.text(Link.InputList);
  }
  transfer(File, Manifest.SharedSymbols);
  File.number(Manifest.HasOwnWrapper);
}

Expected<LinkManifest> LinkManifest::read(StringRef Path) {
  FileBytes Files;
  Expected<StringRef> Bytes = Files.read(Path);
  if (!Bytes)
    return Bytes.takeError();
  Reader File{{*Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8}};
  LinkManifest Manifest;
  transfer(File, Manifest);
  if (Error E = File.At.takeError())
    return createFileError(Path, std::move(E));
  return Manifest;
}

Error LinkManifest::write(StringRef Path) {
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  Writer File{Out};
  transfer(File, *this);
  return writeFile(Path, Bytes);
}

std::string describe(const HostEntry &Entry) {
  return (Entry.Size ? "variable " : "kernel ") + quotedName(Entry.Name);
}

std::string listSome(ArrayRef<std::string> Items) {
  constexpr size_t Shown = 3;
  return join(Items.take_front(Shown), ", ") +
         (Items.size() > Shown
              ? " and " + utostr(Items.size() - Shown) + " more"
              : "");
}

std::string labels(ArrayRef<DeviceTarget> Targets) {
  SetVector<StringRef> Names;
  for (const DeviceTarget &Target : Targets)
    Names.insert(Target.label());
  return join(Names, ", ");
}

} // namespace offload

#include "runtime-glue/recorder/Recorder.h"
#include "runtime-glue/recorder/RealHip.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdio>
#include <cstdlib>

using namespace llvm;

namespace offload {

static void record(const Twine &Line) {
  std::fputs(("recorder: " + Line + "\n").str().c_str(), stderr);
}

void refuse(const Twine &Why) {
  constexpr int Status = 70;
  record("error: " + Why);
  std::_Exit(Status);
}

Recorder &Recorder::instance() {
  static auto *const Instance = new Recorder;
  return *Instance;
}

std::list<Recorder::Module>::iterator Recorder::find(void *Handle) {
  auto Found = find_if(Modules, [&](Module &M) { return &M == Handle; });
  if (Found == Modules.end())
    refuse("the handle belongs to no registered image");
  return Found;
}

void *Recorder::registerImage(const void *Descriptor) {
  Expected<LoadedImage> Image = LoadedImage::load(Descriptor);
  if (!Image)
    refuse(toString(Image.takeError()));
  record("image " + Image->runtime() + " " + join(Image->architectures(), " "));
  bool IsHip = Image->runtime() == "hip";
  void *Real = IsHip ? callRealHip<void *>("__hipRegisterFatBinary", Descriptor)
                     : nullptr;
  std::scoped_lock Guard(Lock);
  return &Modules.emplace_back(
      Module{std::move(*Image), {}, {}, /*Ready=*/IsHip, Real});
}

void *Recorder::realHandle(void *Handle) {
  std::scoped_lock Guard(Lock);
  return find(Handle)->RealHandle;
}

void Recorder::finishImage(void *Handle) {
  std::scoped_lock Guard(Lock);
  find(Handle)->Ready = true;
}

void Recorder::unregisterImage(void *Handle) {
  std::scoped_lock Guard(Lock);
  auto Found = find(Handle);
  record("unregister " + Found->Image.runtime());
  if (Found->RealHandle)
    callRealHip("__hipUnregisterFatBinary", Found->RealHandle);
  Modules.erase(Found);
}

void Recorder::registerSymbol(void *Handle, StringRef What, const void *Host,
                              StringRef Name, std::optional<uint64_t> Size,
                              const Twine &Detail) {
  std::scoped_lock Guard(Lock);
  Module &Owner = *find(Handle);
  if (Owner.Ready && Owner.Image.runtime() == "cuda")
    refuse(Name + " is registered after the registration has ended");
  if (Error E = Owner.Image.check(Name, Size))
    refuse(toString(std::move(E)));
  // HIP keeps one table of variables for all images, and aborts on a repeat. Of
  // a kernel it keeps the first, and managed variables it merely lists.
  if (Owner.Image.runtime() == "hip" && What != "kernel" && What != "managed" &&
      any_of(Modules, [&](const Module &M) {
        return M.Image.runtime() == "hip" && M.Variables.contains(Host);
      }))
    refuse("the host address of " + Name + " is already registered");
  if (What != "kernel")
    Owner.Variables.insert(Host);
  Owner.Names[Host] = Name;
  record(What + " " + Name + Detail);
}

void Recorder::addManaged(void *Handle, void **Pointer, uint64_t Size) {
  std::scoped_lock Guard(Lock);
  find(Handle)->Managed.emplace_back(Pointer, Size);
}

void Recorder::loadImage(void *Handle) {
  std::scoped_lock Guard(Lock);
  Module &Owner = *find(Handle);
  if (!Owner.Ready)
    refuse("an image is loaded before its registration has ended");
  record("load " + Owner.Image.runtime());
  for (auto [Pointer, Size] : std::exchange(Owner.Managed, {})) {
    *Pointer = std::calloc(1, Size);
    Owner.Names[*Pointer] = Owner.Names[static_cast<const void *>(Pointer)];
  }
}

void Recorder::use(StringRef How, const void *Host) {
  std::scoped_lock Guard(Lock);
  for (const Module &M : Modules) {
    auto Found = M.Names.find(Host);
    if (M.Ready && Found != M.Names.end()) {
      if (!M.Image.exports(Found->second))
        refuse(Found->second + " is local to its image");
      record(How + " " + Found->second);
      return;
    }
  }
  refuse(How + " of something that is not registered");
}

} // namespace offload

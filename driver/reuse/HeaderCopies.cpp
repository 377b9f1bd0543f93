#include "driver/reuse/HeaderCopies.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

static Digest keyOfText(const Digest &Content) {
  return digestOfFields("header", Content);
}

void keepHeaders(const Store &Cache, const Findings &Found) {
  for (const std::string &Path : Found.UserHeaders) {
    Digest Content = Found.Files.contentOf(Path), Key = keyOfText(Content);
    if (Content.empty() || FileStamp::of(Cache.pathOf(Key)).Size)
      continue;
    if (auto Text = MemoryBuffer::getFileAsStream(Path);
        Text && digestOf((*Text)->getBuffer()) == Content)
      Cache.put(Key, (*Text)->getBuffer());
  }
}

bool acceptEdits(const Store &Cache, Findings &Found,
                 function_ref<bool(const HeaderEdit &)> IsHarmless) {
  while (auto Change = Found.Files.firstChange()) {
    const std::string &Path = Change->Path;
    FileStamp Stamp = FileStamp::of(Path);
    std::optional<std::string> Old =
        Cache.get<std::string>(keyOfText(Found.Files.contentOf(Path)));
    if (!Old || is_contained(Found.UserHeaders, Path) ||
        !sys::fs::is_regular_file(Path))
      return false;
    auto New = MemoryBuffer::getFileAsStream(Path);
    if (!New || !IsHarmless({Path, *Old, (*New)->getBuffer()}))
      return false;
    Found.Files.update(Path, Stamp, digestOf((*New)->getBuffer()));
    Found.UserHeaders.push_back(Path);
  }
  return true;
}

} // namespace offload

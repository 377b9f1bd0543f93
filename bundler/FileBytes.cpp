#include "bundler/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace offload {

Expected<StringRef> FileBytes::read(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return Buffers.emplace_back(std::move(*Buffer))->getBuffer();
}

StringRef FileBytes::keep(StringRef Bytes) {
  return Buffers.emplace_back(MemoryBuffer::getMemBufferCopy(Bytes))
      ->getBuffer();
}

static std::error_code write(StringRef Path, StringRef Bytes,
                             sys::fs::CreationDisposition How) {
  std::error_code Code;
  raw_fd_ostream Out(Path, Code, How);
  if (Code)
    return Code;
  Out << Bytes;
  Out.flush();
  // The stream would end the process over an error that it still holds.
  Code = Out.error();
  Out.clear_error();
  return Code;
}

Error writeFile(StringRef Path, StringRef Bytes) {
  std::error_code Code = write(Path, Bytes, sys::fs::CD_CreateAlways);
  return Code ? createFileError(Path, Code) : Error::success();
}

Error replaceFile(StringRef Path, StringRef Bytes) {
  if (Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return writeFile(Path, Bytes);
  // LLVM's own temporary files would take a % in the path for a placeholder.
  SmallString<128> Temporary;
  sys::fs::createUniquePath(".offload-%%%%%%%%%%%%", Temporary,
                            /*MakeAbsolute=*/false);
  StringRef Folder = Path.drop_back(sys::path::filename(Path).size());
  Temporary.insert(Temporary.begin(), Folder.begin(), Folder.end());
  std::error_code Code = write(Temporary, Bytes, sys::fs::CD_CreateNew);
  if (!Code)
    Code = sys::fs::rename(Temporary, Path);
  if (!Code)
    return Error::success();
  std::ignore = sys::fs::remove(Temporary);
  return createFileError(Path, Code);
}

std::string plainFileName(StringRef Name) {
  // Short enough to leave room for more under the limit of 255 bytes.
  constexpr size_t Longest = 96;
  std::string Plain = Name.take_back(Longest).str();
  for (char &C : Plain)
    if (!isAlnum(C) && !StringRef("+-._").contains(C))
      C = '_';
  return Plain;
}

} // namespace offload

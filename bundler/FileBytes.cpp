#include "bundler/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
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

Error writeFile(StringRef Path, StringRef Bytes) {
  // Not writeToOutput: its rename would replace /dev/stdout or a pipe.
  std::error_code Code;
  raw_fd_ostream Out(Path, Code);
  if (!Code) {
    Out << Bytes;
    Out.flush();
    Code = Out.error();
    Out.clear_error();
  }
  return Code ? createFileError(Path, Code) : Error::success();
}

Error replaceFile(StringRef Path, StringRef Bytes) {
  if (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path))
    return writeFile(Path, Bytes);
  return writeToOutput(Path, [&](raw_ostream &Out) -> Error {
    Out << Bytes;
    Out.flush();
    // The stream would end the process over an error that it still holds.
    auto &File = static_cast<raw_fd_ostream &>(Out);
    std::error_code Code = File.error();
    File.clear_error();
    return Code ? createFileError(Path, Code) : Error::success();
  });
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

#include "support/files/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <random>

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

static std::error_code write(raw_fd_ostream &Out, StringRef Bytes, bool Close) {
  Out << Bytes;
  // A network file system reports a full disk only on closing.
  Close ? Out.close() : Out.flush();
  // The stream would end the process over an error that it still holds.
  std::error_code Code = Out.error();
  Out.clear_error();
  return Code;
}

Error writeFile(StringRef Path, StringRef Bytes) {
  std::error_code Code;
  raw_fd_ostream Out(Path, Code);
  if (!Code)
    Code = write(Out, Bytes, /*Close=*/Path != "-");
  return Code ? createFileError(Path, Code) : Error::success();
}

std::string randomName() {
  std::random_device Source;
  constexpr unsigned Digits = 12;
  return utohexstr(std::uniform_int_distribution<uint64_t>(
                       0, (1ULL << 4 * Digits) - 1)(Source),
                   /*LowerCase=*/true, Digits);
}

Error replaceFile(StringRef Path, StringRef Bytes, unsigned Mode) {
  if (Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path)))
    return writeFile(Path, Bytes);
  // LLVM's own temporary files would take a % in the path for a placeholder.
  StringRef Folder = Path.drop_back(sys::path::filename(Path).size());
  std::string Temporary = (Folder + UnfinishedPrefix + randomName()).str();
  int File = -1;
  std::error_code Code = sys::fs::openFileForWrite(
      Temporary, File, sys::fs::CD_CreateNew, sys::fs::OF_None, Mode);
  if (Code)
    return createFileError(Path, Code);
  raw_fd_ostream Out(File, /*shouldClose=*/true);
  Code = write(Out, Bytes, /*Close=*/true);
  if (!Code)
    Code = sys::fs::rename(Temporary, Path);
  if (!Code)
    return Error::success();
  std::ignore = sys::fs::remove(Temporary);
  return createFileError(Path, Code);
}

bool canBeReplaced(StringRef Path) {
  if (Path == "-")
    return false;
  sys::fs::file_status File;
  if (std::error_code Code = sys::fs::status(Path, File, /*Follow=*/false))
    return Code == std::errc::no_such_file_or_directory;
  return sys::fs::is_regular_file(File) && sys::fs::can_write(Path);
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

bool isOrdinaryFile(StringRef Path) {
  return Path != "-" && !Path.starts_with("/dev/std") &&
         !Path.starts_with("/dev/fd/") && !Path.starts_with("/proc/") &&
         (!sys::fs::exists(Path) || sys::fs::is_regular_file(Path));
}

std::string currentFolder() {
  SmallString<128> Folder;
  std::ignore = sys::fs::current_path(Folder);
  return Folder.str().str();
}

} // namespace offload

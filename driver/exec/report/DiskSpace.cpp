#include "driver/exec/report/DiskSpace.h"
#include "support/files/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

std::string findFullDisk(const JobOutline &Work, StringRef Workspace) {
  // A tool may have taken back what it wrote, so some room proves nothing.
  uint64_t Wanted = 16 << 20;
  for (const std::string &Path : Work.Inputs)
    if (uint64_t Size = 0; !sys::fs::file_size(Path, Size))
      Wanted += Size;

  SmallVector<StringRef> Folders;
  for (StringRef Path : Work.Outputs)
    if (Path != "-" && Path != "/dev/null")
      Folders.push_back(sys::path::has_parent_path(Path)
                            ? sys::path::parent_path(Path)
                            : ".");
  Folders.push_back(Workspace);
  for (StringRef Folder : Folders)
    if (ErrorOr<sys::fs::space_info> Space = sys::fs::disk_space(Folder);
        Space && Space->capacity && Space->available < Wanted)
      return "the disk of '" + Folder.str() + "' has only " +
             sizeText(Space->available) +
             " left; make room there, or move the output or TMPDIR";
  return "";
}

} // namespace offload

#include "driver/toolchain/Installation.h"
#include "clang/Basic/Version.h"
#include <dlfcn.h>

using namespace llvm;
using sys::path::parent_path;

namespace offload {

static constexpr StringRef NumberedClang = "clang-" CLANG_VERSION_MAJOR_STRING;

static std::string findLibraryDir() {
  Dl_info Library{};
  ::dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion), &Library);
  SmallString<128> Loaded, File;
  std::ignore = sys::fs::real_path(parent_path(Library.dli_fname), Loaded);
  std::ignore = sys::fs::real_path(Library.dli_fname, File);
  // A distribution links the library into the system's folder, or out of it.
  for (const std::string &Folder :
       {Loaded.str().str(), parent_path(File).str(),
        (parent_path(Loaded) + "/llvm-" CLANG_VERSION_MAJOR_STRING "/lib")
            .str()})
    if (sys::fs::exists(parent_path(Folder) + "/bin/" + NumberedClang))
      return Folder;
  return Loaded.str().str();
}

const std::string &llvmLibraryDir() {
  static const std::string Folder = findLibraryDir();
  return Folder;
}

std::string llvmPrefix() { return parent_path(llvmLibraryDir()).str(); }

std::string llvmTool(StringRef Name) {
  return llvmPrefix() + "/bin/" + Name.str();
}

const std::string &clangPath() {
  // Where versions share a folder, plain clang may be another.
  static const std::string Path =
      llvmTool(sys::fs::equivalent(llvmTool("clang"), llvmTool(NumberedClang))
                   ? "clang"
                   : NumberedClang);
  return Path;
}

std::string ownProgram(StringRef Name) {
  return (parent_path(ownPath()) + "/" + Name).str();
}

std::string ownResource(const Twine &Name) {
  return (parent_path(parent_path(ownPath())) + "/lib/offload-clang/" + Name)
      .str();
}

} // namespace offload

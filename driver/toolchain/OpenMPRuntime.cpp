#include "driver/toolchain/OpenMPRuntime.h"
#include "bundler/DeviceTarget.h"
#include "driver/toolchain/Installation.h"
#include "support/files/Archives.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral FolderVariable = "OFFLOAD_CLANG_RUNTIME_DIR",
                               ArchiveName = "libompdevice.a";

/// Releases that differ only in their last number work together.
static std::string series() {
  return formatv("{0}.{1}", CLANG_VERSION_MAJOR, CLANG_VERSION_MINOR);
}

/// Empty if the user has no home.
static std::string usersFolder() {
  SmallString<128> Folder(sys::Process::GetEnv(FolderVariable).value_or(""));
  if (!Folder.empty())
    return Folder.str().str();
  Folder = sys::Process::GetEnv("XDG_DATA_HOME").value_or("");
  if (!sys::path::is_absolute(Folder)) {
    if (!sys::path::home_directory(Folder) || Folder.empty())
      return "";
    Folder += "/.local/share";
  }
  return (Folder + "/offload-clang/openmp-" + series()).str();
}

/// Both vendors' archives have one name, so -L may lead to either.
static bool isForAnother(const std::string &Path, StringRef Triple) {
  FileBytes Memory;
  auto Members = expectedToOptional(readArchive(
      Path, expectedToOptional(Memory.read(Path)).value_or(""), Memory));
  if (!Members || Members->empty())
    return false;
  std::optional<std::string> Theirs = expectedToOptional(
      getBitcodeTargetTriple(MemoryBufferRef(Members->front().Bytes, Path)));
  return Theirs &&
         StringRef(*Theirs).split('-').first != Triple.split('-').first;
}

std::string findOpenMPRuntime(StringRef Triple, ArrayRef<std::string> Folders) {
  Strings All = Folders;
  append_values(All, usersFolder(), ownResource("openmp"), llvmLibraryDir());
  for (const std::string &Folder : All)
    for (const std::string &Path :
         {(Folder + "/" + ArchiveName).str(),
          (Folder + "/" + Triple + "/" + ArchiveName).str()})
      if (!Folder.empty() && sys::fs::exists(Path) &&
          !isForAnother(Path, Triple))
        return Path;
  return "";
}

std::string openMPRuntimeCure() {
  return "build it once with 'offload-clang --offload-build-runtime=PATH', "
         "where PATH is the source tree or tarball of LLVM " +
         series();
}

static Error run(ArrayRef<std::string> Command, const Twine &Failure) {
  Captured End = runProgram(Command);
  if (End.succeeded())
    return Error::success();
  return createStringError(Failure + ":\n" + StringRef(End.Err).rtrim());
}

static Error unpack(StringRef Tarball, const std::string &Folder) {
  Strings Command = {"tar",           "-x",
                     "--force-local", "-f",
                     Tarball.str(),   "-C",
                     Folder,          "--strip-components=1",
                     "--wildcards",   "--no-wildcards-match-slash"};
  for (StringRef Part :
       {"cmake/Modules", "openmp/device", "offload/include", "libc/shared",
        "libc/hdr", "libc/include", "libc/src/__support"})
    Command.push_back(("*/" + Part).str());
  return run(Command, "cannot take LLVM's source from '" + Tarball + "'");
}

/// The first group of each match of \p Pattern in a file.
static Expected<Strings> matchesIn(const Twine &Path, StringRef Pattern) {
  FileBytes Memory;
  Expected<StringRef> Text = Memory.read(Path);
  if (!Text)
    return Text.takeError();
  Strings Found;
  for (SmallVector<StringRef> Groups; Regex(Pattern).match(*Text, &Groups);
       *Text = Text->substr(Groups[0].end() - Text->begin()))
    Found.push_back(Groups[1].str());
  return Found;
}

/// The paths of the runtime's sources, if \p Tree is of our LLVM.
static Expected<Strings> sourcesIn(const std::string &Tree, StringRef Named) {
  std::string Version = Tree + "/cmake/Modules/LLVMVersion.cmake";
  if (!sys::fs::exists(Version))
    return createStringError(
        "'" + Named + "' is not LLVM's source; name the folder that has " +
        "cmake, libc, offload and openmp, or its tarball");
  Expected<Strings> Numbers =
      matchesIn(Version, R"(set\(LLVM_VERSION_M[A-Z]+ +([0-9]+))");
  if (!Numbers)
    return Numbers;
  if (join(*Numbers, ".") != series())
    return createStringError("'" + Named + "' is the source of LLVM " +
                             join(*Numbers, ".") + ", and the driver uses " +
                             series());
  Expected<Strings> Sources = matchesIn(Tree + "/openmp/device/CMakeLists.txt",
                                        R"((/src/[A-Za-z]+\.cpp))");
  if (Sources)
    for (std::string &Each : *Sources)
      Each.insert(0, Tree + "/openmp/device");
  return Sources;
}

/// Clang links the bitcode file into each NVIDIA pass. Links take the archive.
static Error buildFor(const TargetTraits &Target, const std::string &Tree,
                      ArrayRef<std::string> Sources, const std::string &Scratch,
                      const std::string &Folder) {
  StringRef Triple = Target.Triple;
  std::string Name = Target.OpenMPRuntime.str();
  Strings Command = {clangPath(), "--no-default-config",
                     "--target=" + Triple.str(), "-o", Scratch + "/" + Name};
  append_range(Command,
               split("-std=c++17 -O3 -DNDEBUG -DSHARED_SCRATCHPAD_SIZE=512 -w "
                     "-fno-rtti -fno-exceptions -fconvergent-functions "
                     "-fvisibility=hidden -mllvm -vectorize-slp=false "
                     "-nogpulib -nostdlibinc -nostdlib -flto -r "
                     "-Wl,--lto-emit-llvm",
                     ' '));
  append_range(Command, split(Target.OpenMPRuntimeOptions, ' '));
  Command.push_back("-ffile-prefix-map=" + Tree + "/=");
  for (StringRef Headers : {"openmp/device/include", "libc", "offload/include"})
    Command.push_back("-I" + Tree + "/" + Headers.str());
  append_range(Command, Sources);
  if (Error E = run(Command, "cannot build the runtime for " + Triple))
    return E;

  FileBytes Memory;
  StringRef Bitcode;
  std::string Archive, Home = Folder + "/" + Triple.str();
  if (Error E = Memory.read(Scratch + "/" + Name).moveInto(Bitcode))
    return E;
  if (Error E = archiveOf({{.Name = Name, .Bytes = Bitcode}}).moveInto(Archive))
    return E;
  if (std::error_code Code = sys::fs::create_directories(
          Home, /*IgnoreExisting=*/true, sys::fs::all_all))
    return createFileError(Home, Code);
  if (Error E = replaceFile(Home + "/" + Name, Bitcode))
    return E;
  return replaceFile(Home + "/" + ArchiveName.str(), Archive);
}

Error buildOpenMPRuntime(StringRef Source, StringRef Chosen) {
  std::string Folder = Chosen.empty() ? usersFolder() : Chosen.str();
  if (Folder.empty())
    return createStringError("there is no home folder; set " + FolderVariable);
  SmallString<128> Scratch, Tree;
  if (std::error_code Code =
          sys::fs::real_path(Source, Tree, /*expand_tilde=*/true))
    return createFileError(Source, Code);
  if (std::error_code Code =
          sys::fs::createUniqueDirectory("offload-clang", Scratch))
    return createFileError(Scratch, Code);
  scope_exit Remove(
      [&] { std::ignore = sys::fs::remove_directories(Scratch); });
  if (!sys::fs::is_directory(Tree)) {
    if (Error E = unpack(Tree, Scratch.str().str()))
      return E;
    Tree = Scratch;
  }
  Expected<Strings> Sources = sourcesIn(Tree.str().str(), Source);
  if (!Sources)
    return Sources.takeError();
  for (const TargetRules *Gpu : TargetRules::gpus())
    if (Error E = buildFor(Gpu->Traits, Tree.str().str(), *Sources,
                           Scratch.str().str(), Folder))
      return E;
  outs() << "OpenMP's runtime for AMD and NVIDIA GPUs is now in " << Folder
         << '\n';
  return Error::success();
}

} // namespace offload

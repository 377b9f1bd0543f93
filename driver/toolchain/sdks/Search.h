// The search for installed SDKs.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_SDKS_SEARCH_H
#define OFFLOAD_DRIVER_TOOLCHAIN_SDKS_SEARCH_H

#include "driver/toolchain/sdks/Sdks.h"
#include "llvm/TargetParser/Triple.h"

namespace offload {

using SdkPlaces = std::vector<SdkPlace>;

struct Search {
  explicit Search(const CommandLine &Line);

  /// Each of these adds nothing if there is no such option, variable, program
  /// or folder.
  void addOption(SdkPlaces &To, opt::ID Option) const;
  static void addVariable(SdkPlaces &To, StringRef Name, bool IsChosen = true);
  static void addPrefixOf(SdkPlaces &To, StringRef Program);
  /// \p Folder, and then Folder-VERSION from the newest down.
  void addUsual(SdkPlaces &To, StringRef Folder) const;

  /// Debian's folder of libraries for the host, below \p Prefix.
  std::string multiarch(const Twine &Prefix) const;

  const llvm::opt::ArgList &Args;
  llvm::Triple Host;
  std::string Sysroot;
};

/// Empty if none has it.
std::string firstHolding(ArrayRef<std::string> Folders, StringRef File);

/// The paths of what \p Folder holds, in no order. Empty if it cannot be read.
Strings filesIn(const Twine &Folder);

/// The paths in \p Folder that are \p Stem and a version, from the newest down.
Strings versionedIn(const Twine &Folder, StringRef Stem);

/// The number that a header defines \p Macro as, or 0.
unsigned numberDefinedIn(const Twine &Header, StringRef Macro);

/// The version in the name of the file that a library's link leads to.
llvm::VersionTuple versionOfLibrary(const Twine &Path);

/// Each returns one at least, which may not be Found, and only one if the user
/// has chosen. (CudaSearch.cpp and RocmSearch.cpp)
std::vector<CudaSdk> findCudaToolkits(const Search &With);
std::vector<RocmSdk> findRocms(const Search &With);

} // namespace offload

#endif

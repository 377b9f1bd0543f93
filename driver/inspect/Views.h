// The subcommands of offload-inspect.

#ifndef OFFLOAD_DRIVER_INSPECT_VIEWS_H
#define OFFLOAD_DRIVER_INSPECT_VIEWS_H

#include "driver/inspect/Table.h"
#include "wrapper/inspect/Containers.h"

namespace offload {

struct InspectOptions {
  Strings Archs;
  /// The file or folder to write.
  std::string Output;
  /// The rows of a ranking.
  unsigned Top = 0;
};

struct InspectedFile {
  std::string Path;
  StringRef Bytes;
  const InspectOptions &Options;

  /// Visits the images for the architectures that were asked for, or all.
  Error forEachImage(
      llvm::function_ref<Error(const Container &, const FoundImage &)> Visit)
      const;
};

/// What a subcommand has to say, in both forms.
struct View {
  std::string Text;
  llvm::json::Object Fields;
  /// Whether it has found a problem or a difference.
  bool Objects = false;

  /// Nothing is printed for an empty one.
  void add(StringRef Key, const Table &Rows);
};

// ImageViews.cpp
Expected<View> listImages(const InspectedFile &File);
Expected<View> extractImages(const InspectedFile &File);
Expected<View> pruneImages(const InspectedFile &File);
Expected<View> checkImages(const InspectedFile &File);

// KernelViews.cpp
Expected<View> listKernels(const InspectedFile &File);
Expected<View> diffKernels(const InspectedFile &Old, const InspectedFile &New);
/// The name as its source spells it.
llvm::json::Value kernelNameCell(StringRef Symbol);

// SizeView.cpp
Expected<View> explainSize(const InspectedFile &File);

} // namespace offload

#endif

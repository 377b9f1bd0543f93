// Finds the device images in any file, one container at a time.

#ifndef OFFLOAD_WRAPPER_INSPECT_CONTAINERS_H
#define OFFLOAD_WRAPPER_INSPECT_CONTAINERS_H

#include "bundler/ImageContents.h"
#include "support/files/Compression.h"
#include "wrapper/inspect/Recovery.h"

namespace offload {

enum class ContainerKind : uint8_t { None, OffloadBinary, Bundle, FatBinary };
enum class LinkState : uint8_t { Relocatable, Severed, Linked };

StringRef containerName(ContainerKind Kind);
StringRef stateName(LinkState State);

struct FoundImage {
  DeviceTarget Target;
  ImageFormat Format = ImageFormat::Unknown;
  /// Its share of the file, which for a compressed bundle is in proportion.
  uint64_t StoredSize = 0;
  uint64_t Size = 0;
  /// Still compressed, unless its whole container was.
  Compression Method = Compression::None;
  StringRef Data;
  /// The entry of a fat binary, with its header.
  StringRef Record;

  Expected<std::unique_ptr<llvm::MemoryBuffer>> read() const {
    return decompress(Method, Data, Size);
  }
};

/// The images that a runtime is handed together, and chooses one of.
struct Container {
  /// The file, and the archive member or empty.
  std::string Path, Member;
  /// The host object or program that it is in, or empty.
  StringRef Host;
  std::string Section;
  /// In the member or file. What was compressed has its container's.
  uint64_t Offset = 0;
  ContainerKind Kind = ContainerKind::None;
  Compression Method = Compression::None;
  /// That of a compressed bundle's header, or 0.
  unsigned CompressedVersion = 0;
  LinkState State = LinkState::Linked;
  std::vector<FoundImage> Images;

  /// "path(member)"
  std::string owner() const;
  /// \p Problem, with the place.
  Error explain(Error Problem) const;
};

/// Whether a host file keeps containers in a section of that name.
bool holdsImages(StringRef Section);

/// How deep archives, sections and bundles may lie in one another.
inline constexpr unsigned DeepestNesting = 8;

/// The bytes of a container last only as long as its visit. An error gives the
/// file, the member and the offset.
Error forEachContainer(StringRef Path, StringRef Bytes,
                       llvm::function_ref<Error(const Container &)> Visit);

/// Calls \p Visit with the bytes and the kernels of \p Image.
Error withKernels(
    const Container &In, const FoundImage &Image,
    llvm::function_ref<void(StringRef, ArrayRef<KernelFacts>)> Visit);

} // namespace offload

#endif

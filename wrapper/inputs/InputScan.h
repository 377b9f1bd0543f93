// Finds the device code in the files of a link.

#ifndef OFFLOAD_WRAPPER_INPUTS_INPUTSCAN_H
#define OFFLOAD_WRAPPER_INPUTS_INPUTSCAN_H

#include "bundler/CudaFatBinary.h"
#include "runtime-glue/HostEntries.h"
#include "runtime-glue/SdkRecord.h"
#include "support/files/FileBytes.h"
#include "wrapper/inputs/LinkLine.h"
#include <set>

namespace offload {

/// An object, an archive member or a shared library.
struct InputObject {
  /// The object, or the archive that holds it.
  std::string Path;
  /// Empty unless it is in an archive.
  std::string Member;
  /// The file behind a thin archive's member.
  std::string MemberPath;
  /// Its file's place on the link line, and its own in the archive.
  size_t File = 0, Index = 0;
  /// Whether it is part of a library.
  bool Lazy = false;
  /// Whether the linker takes it even so, whatever refers to it.
  bool Whole = false;
  /// What the host linker is to read. Empty for device code alone.
  StringRef Bytes;
  /// What it is compiled from, if it is a temporary file of this command.
  std::string Source;
  /// Those that it was compiled with, if it says.
  std::vector<SdkRecord> Sdks;

  /// "k.o", "libk.a(k.o)" or "k.cu".
  std::string name() const;
  /// Whether the linker takes it only if something refers to it.
  bool isOptional() const { return Lazy && !Whole; }
};

/// An object with relocatable device code, or with entries that need some.
struct FatObject : InputObject {
  /// Whether its archive has another member of the same name.
  bool HasNamesake = false;
  /// Whether it has kernels or variables to register.
  bool HasEntries = false;
  bool HasReadOnlyTable = false;
  /// Whether it is from nvcc or Clang's older driver, and has no entry table.
  bool RegistersItself = false;
  /// Whether Bytes are not those in its file.
  bool Rewritten = false;
  /// Why it cannot be linked. That matters only if it is taken.
  std::string Problem;
  std::vector<DeviceImage> Images;
  /// In nvcc's format: the IDs of its modules, and its images as they are
  /// stored. An image has no bytes until it is unpacked.
  Strings NvccModules;
  std::vector<FatBinaryEntry> Packed;
  /// What each module offers, of which the images are chosen.
  std::vector<std::vector<FatBinaryEntry>> Offered;
  /// Its weak host symbols that a linker might take from a severed object.
  Strings SeveredNamesakes;

  /// The images to link for \p Target: the best of each compilation, of which
  /// a partial link has several. Another programming model's will do.
  std::vector<const DeviceImage *> imagesFor(const DeviceTarget &Target) const;
  bool has(OffloadKind Kind) const;
  Expected<std::vector<HostEntry>> entries() const;
};

struct OtherInput : InputObject {
  enum : uint8_t {
    Plain,
    SharedLibrary,
    /// Its device code is linked: it is severed, or was never relocatable.
    Finished,
    /// It has relocatable CUDA code in nvcc's format, which is not for us to
    /// link.
    Nvcc
  } Role = Plain;
  bool IsSevered = false;
};

struct ScannedInputs {
  /// In the order of the link line.
  std::vector<FatObject> FatObjects;
  std::vector<OtherInput> Others;
  /// CUDA's, if the link needs it. The host linker has no say in that.
  std::optional<FatObject> DeviceRuntime;
  /// The runtimes that the inputs' code needs, finished or relocatable.
  std::set<OffloadKind> Runtimes;
  /// The size of the finished images.
  uint64_t ImageBytes = 0;
  /// Whether a severed object has an entry table that a linker may collect.
  bool HasLooseTable = false;
  /// Whether the user supplies an object that registers the entry table.
  bool HasOwnWrapper = false;
  /// The ptxas that makes a cubin of PTX, where a step needs that.
  std::string Assembler;
  FileBytes Memory;

  /// Whether one is a shared library that a device link has gone into.
  bool hasLinkedLibrary() const;

  /// Gives \p Object, one of the fat objects, new bytes for the host linker.
  Error rewrite(const FatObject &Object, Expected<std::string> Bytes);
  /// The same for one of its images, or a copy of that.
  Error rewrite(const FatObject &Object, DeviceImage &Image,
                Expected<std::string> Bytes);
};

/// Files that are missing or are not objects are left for the linker to judge.
Expected<ScannedInputs> scanInputs(ArrayRef<LinkFile> Files);

} // namespace offload

#endif

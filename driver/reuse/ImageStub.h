// Lets the host pass embed a stub in place of the device image, which then goes
// into the finished object. So the host's backend neither waits for the device
// passes, nor runs again when only their code has changed.

#ifndef OFFLOAD_DRIVER_REUSE_IMAGESTUB_H
#define OFFLOAD_DRIVER_REUSE_IMAGESTUB_H

#include "driver/frontend/InterfaceCheck.h"
#include "driver/reuse/Reuse.h"

namespace offload {

class ImageStub {
public:
  /// Writes the stub's file, unless a job will. Empty unless \p Job embeds one
  /// image.
  static std::optional<ImageStub> create(const Run &Job);

  const std::string &path() const { return Path; }
  /// \p Compile, as it is with the stub.
  JobCommand applyTo(JobCommand Compile) const;
  /// The object that the compiler would have written with the image, which must
  /// be there by now. If that lacks something of \p Interface, only a compile
  /// that sees it can say where.
  Attempt<std::string> replaceIn(StringRef Object,
                                 const HostInterface &Interface) const;

private:
  ImageStub(std::string Image, std::string Path)
      : Image(std::move(Image)), Path(std::move(Path)) {}

  std::string Image, Path;
};

} // namespace offload

#endif

// Messages between one user's processes on one machine. The sockets are in
// Linux's abstract namespace, so none outlives its process.

#ifndef OFFLOAD_SUPPORT_PROCESS_LOCALSOCKET_H
#define OFFLOAD_SUPPORT_PROCESS_LOCALSOCKET_H

#include "support/LLVM.h"
#include "support/process/Descriptor.h"
#include <chrono>

namespace offload {

class LocalSocket {
public:
  LocalSocket() = default;
  /// Each is empty if it fails, or if the other end is another user's.
  static LocalSocket listen(StringRef Name);
  static LocalSocket connect(StringRef Name);
  LocalSocket accept() const;
  /// The names of those that listen, and that start with \p Prefix.
  static Strings listening(StringRef Prefix);

  /// Whether there is a message, a caller, or the end, within \p Patience.
  bool await(std::chrono::milliseconds Patience) const;
  bool send(StringRef Message) const;
  /// Empty if the other end has gone.
  std::optional<std::string> receive() const;
  /// Has this process end as soon as the other end goes.
  void exitOnHangup() const;

  int descriptor() const { return File.get(); }
  explicit operator bool() const { return bool(File); }

private:
  explicit LocalSocket(int Number) : File(Number) {}
  bool reachesOwnUser() const;

  Descriptor File;
};

} // namespace offload

#endif

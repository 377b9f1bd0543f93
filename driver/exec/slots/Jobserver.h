// A client of make's jobserver, in its pipe and fifo forms.
//
// LLVM's client does not fit: it complains on standard error under every recipe
// that make hides the pipe from, and gives us nothing to wait on.

#ifndef OFFLOAD_DRIVER_EXEC_SLOTS_JOBSERVER_H
#define OFFLOAD_DRIVER_EXEC_SLOTS_JOBSERVER_H

#include "support/LLVM.h"
#include "support/process/Descriptor.h"

namespace offload {

/// What MAKEFLAGS says about parallelism.
struct MakeFlags {
  std::optional<unsigned> Jobs;
  /// "R,W" or "fifo:PATH", or empty.
  std::string Jobserver;

  static MakeFlags parse(StringRef Text);
};

class Jobserver {
public:
  /// Call this before opening any file: make closes the pipe for most recipes,
  /// and its numbers would then be reused.
  static std::optional<Jobserver> connect(StringRef Address);

  Jobserver(Jobserver &&) = default;
  Jobserver &operator=(Jobserver &&) = default;
  ~Jobserver() { keepOnly(0); }

  bool tryTake();
  /// Gives back the tokens beyond \p Count.
  void keepOnly(size_t Count);

  /// Readable when a token may be free.
  int descriptor() const { return Pipe.get(); }

private:
  explicit Jobserver(Descriptor Pipe) : Pipe(std::move(Pipe)) {}

  Descriptor Pipe;
  /// Make wants the same bytes back.
  std::vector<char> Tokens;
};

} // namespace offload

#endif

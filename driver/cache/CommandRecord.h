// The result of a whole command, with all that it follows from. offload-nvcc
// answers from it without loading LLVM, as ccache does in its direct mode.

#ifndef OFFLOAD_DRIVER_CACHE_COMMANDRECORD_H
#define OFFLOAD_DRIVER_CACHE_COMMANDRECORD_H

#include "driver/cache/DependencyManifest.h"
#include "driver/cache/Probes.h"

namespace offload {

struct Premises {
  /// What compiles have read.
  DependencyManifest Files;
  /// What planning, and the keys of tools, have asked.
  std::vector<Probe> Probes;

  friend auto fieldsOf(Premises &P) { return std::tie(P.Files, P.Probes); }
};

struct CommandRecord {
  struct Output {
    std::string Path;
    std::string Bytes;

    friend auto fieldsOf(Output &O) { return std::tie(O.Path, O.Bytes); }
  };

  Premises Facts;
  /// In the order in which to write them.
  std::vector<Output> Outputs;
  std::string Out, Err;

  /// Covers the current folder, and what is known of the terminal. \p Driver is
  /// the path of the program that would run \p Command.
  static Digest keyOf(StringRef Driver, ArrayRef<std::string> Command);
  /// If its premises hold, writes the outputs, prints the messages and returns
  /// true.
  bool replay() const;

  friend auto fieldsOf(CommandRecord &R) {
    return std::tie(R.Facts, R.Outputs, R.Out, R.Err);
  }
};

} // namespace offload

#endif

// Clang's driver library, which turns a command line into the commands of each
// pass and the host link line. The planner sees them as plain values.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_CLANGDRIVER_H
#define OFFLOAD_DRIVER_TOOLCHAIN_CLANGDRIVER_H

#include "driver/graph/Job.h"

namespace offload {

/// What the options and variables ask to have logged of each process. Each is
/// absent, or names a file, or is empty for a standard stream.
struct LogRequest {
  std::optional<std::string> Commands, Usage;
};

struct ClangCommand {
  /// Its unit is not set.
  JobOutline Work;
  /// As Clang would run it.
  Strings Command;
  bool TakesResponseFile = false;
  /// The user's file that it descends from.
  std::string Source;
  /// The kinds of offloading that a host or device pass takes part in.
  unsigned OffloadKinds = 0;
  bool WritesBitcode = false;

  bool onDevice() const { return Work.Target.Kind != OffloadKind::OFK_None; }
  bool runs(StringRef Tool) const;
  bool has(StringRef Arg) const;
  /// The argument after \p Flag, or null.
  std::string *valueOf(StringRef Flag);
  const std::string *valueOf(StringRef Flag) const {
    return const_cast<ClangCommand *>(this)->valueOf(Flag);
  }
  /// What follows \p Prefix in each argument that starts with it.
  Strings valuesJoinedTo(StringRef Prefix) const;
};

/// The error of a failure that Clang has already reported.
class AlreadyReported : public llvm::ErrorInfo<AlreadyReported> {
public:
  static char ID;
  void log(llvm::raw_ostream &Out) const override;
  std::error_code convertToErrorCode() const override;
};

class ClangDriver {
public:
  enum class Purpose : uint8_t {
    /// The user's own command.
    User,
    /// A question of ours about files that need not exist.
    Query
  };

  /// Prints Clang's diagnostics, and answers options such as --version.
  static Expected<std::unique_ptr<ClangDriver>>
  create(StringRef Program, ArrayRef<std::string> Args, Purpose Why);
  /// Removes the files that Clang made to reserve its temporary names.
  ~ClangDriver();

  std::vector<ClangCommand> commands() const;
  Strings temporaryFiles() const;
  const Strings &arguments() const;
  LogRequest logRequest() const;

  /// Runs or prints Clang's own plan, as clang would, and returns the status.
  /// \p Frontend takes the arguments after -cc1.
  int run(llvm::function_ref<int(ArrayRef<const char *>)> Frontend);
  void print() const;

private:
  struct State;
  explicit ClangDriver(std::unique_ptr<State> Held);

  std::unique_ptr<State> Held;
};

} // namespace offload

#endif

// Clang's driver library, which turns a command line into the commands of each
// pass and the host link line. The planner sees them as plain values.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_CLANGDRIVER_H
#define OFFLOAD_DRIVER_TOOLCHAIN_CLANGDRIVER_H

#include "bundler/DeviceTarget.h"
#include "driver/graph/Graph.h"

namespace offload {

struct JobLog;

struct ClangCommand {
  /// The job as Clang would run it. Its unit is not set.
  Job Work;
  /// The user's file that it descends from.
  std::string Source;
  /// Of a host job, only the triple is set.
  DeviceTarget Target;
  /// The kinds of offloading that a host or device pass takes part in.
  unsigned OffloadKinds = 0;
  bool WritesBitcode = false;

  bool onDevice() const { return Target.Kind != OffloadKind::OFK_None; }
  bool runs(StringRef Tool) const;
  bool has(StringRef Arg) const;
  /// The argument after \p Flag, or null.
  std::string *valueOf(StringRef Flag);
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
  /// What the options and variables ask to have logged of each process.
  JobLog jobLog() const;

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

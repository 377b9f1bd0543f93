// The process that runs one job.

#ifndef OFFLOAD_DRIVER_EXEC_CHILD_H
#define OFFLOAD_DRIVER_EXEC_CHILD_H

#include "driver/exec/Supervisor.h"
#include "support/process/Fork.h"
#include <chrono>
#include <csignal>

namespace offload {

/// Runs a job in its own process, and returns the exit status.
using JobRunner = llvm::function_ref<int(const Job &, const Supervisor &)>;

struct JobResult : Captured {
  /// The lines for --offload-explain.
  Strings Notes;
  std::vector<StageMark> Stages;
  std::vector<StageUse> Uses;
  std::vector<Loss> Losses;
  std::vector<EncodedPremises> Premises;
  /// How long it held a slot, and how much of that was a compile's backend.
  std::chrono::nanoseconds Time{}, BackendTime{};
  /// The most that one of its processes had, in bytes.
  uint64_t Memory = 0;
  /// What its processes spent on a core.
  std::chrono::microseconds UserTime{}, SystemTime{};
  /// If it failed: a note on a disk that it may have filled, or empty.
  std::string FullDisk;
  /// Of a subjob, whose status and messages have gone to its parent.
  Ending HandedOver;
};

class Child {
public:
  /// \p Stdin is a file to read in place of ours, or empty. \p Mask is the
  /// signal mask to run with.
  static Expected<Child> start(const Job &Work, JobRunner Run, StringRef Stdin,
                               const sigset_t &Mask);

  /// Readable when it has a request, or -1 if it will have none.
  int channel() const { return Channel.get(); }
  /// Reads that channel. Empty if it was merely closed.
  std::optional<Message> readRequest();
  /// The latest request.
  Request request() const { return Asked.What; }
  /// Those of that request.
  std::vector<Job> subjobs() const;
  /// See Message::Count.
  void answer(unsigned Count) const;
  void answer(const SubjobResults &Results) const;

  pid_t process() const { return Pid; }
  /// Empty if it is still running, unless we \p Wait.
  std::optional<JobResult> reap(bool Wait);

private:
  Child() = default;

  pid_t Pid = 0;
  Descriptor Out, Err, Events, Mailbox, Channel;
  Message Asked;
};

} // namespace offload

#endif

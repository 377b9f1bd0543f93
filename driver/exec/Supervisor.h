// What a job's process can ask of the executor, and tell it.

#ifndef OFFLOAD_DRIVER_EXEC_SUPERVISOR_H
#define OFFLOAD_DRIVER_EXEC_SUPERVISOR_H

#include "driver/graph/Job.h"
#include "support/process/Descriptor.h"
#include "support/process/Fork.h"

namespace offload {

enum class Request : char {
  // Each of these gives up the job's slots. All but Idle are answered once the
  // job has a slot again.
  LateInputs,
  Stub,
  ParsingJob,
  Idle,
  Slot,
  Subjobs,
  /// The job keeps its slot, and is answered at once.
  ExtraSlots
};

/// A request or its answer, as it goes over the channel.
struct Message {
  Request What{};
  /// Any fork of the job's process may ask, and be killed before its answer.
  pid_t Asker = 0;
  /// The extra slots that are wanted or given. In any other answer, 0 tells the
  /// job to give up.
  unsigned Count = 0;
};

/// How each subjob ended, and what it printed. Empty for one that never ran.
using SubjobResults = std::vector<std::optional<Captured>>;

enum class CompileStage : uint8_t { FrontEnd, Backend };

struct StageMark {
  CompileStage Stage{};
  /// In ticks of the steady clock.
  int64_t Time = 0;

  friend auto fieldsOf(StageMark &M) { return std::tie(M.Stage, M.Time); }
};

/// A stage, such as "backend", that a job has run or reused.
struct StageUse {
  std::string Stage;
  bool IsReused = false;

  friend auto fieldsOf(StageUse &U) { return std::tie(U.Stage, U.IsReused); }
};

/// Time that a job might have saved.
struct Loss {
  /// For --offload-explain: what the time went to, or empty.
  std::string Cause;
  /// For --offload-summary: what the user could change, or empty.
  std::string Cure;
  /// Without it, that is all of the job's front end.
  std::optional<int64_t> Nanoseconds;
  /// Whether one source would still have to spend it.
  bool IsPaidOnce = false;

  friend auto fieldsOf(Loss &L) {
    return std::tie(L.Cause, L.Cure, L.Nanoseconds, L.IsPaidOnce);
  }
};

/// What a job's result follows from, apart from its command and the outputs of
/// other jobs. The executor only passes it on.
struct EncodedPremises {
  std::string Bytes;

  friend auto fieldsOf(EncodedPremises &P) { return std::tie(P.Bytes); }
};

/// What a job's process writes for the executor to read once it has ended. A
/// string is a line for --offload-explain.
using JobEvent =
    std::variant<std::string, StageMark, StageUse, Loss, EncodedPremises>;

class Supervisor {
public:
  /// \p Mailbox is a file for subjobs and their results.
  Supervisor(const Job &Work, Descriptor Channel, Descriptor Events,
             Descriptor Mailbox)
      : Work(Work), Channel(std::move(Channel)), Events(std::move(Events)),
        Mailbox(std::move(Mailbox)) {}

  /// A job calls this before it opens a file. If that is a late input or the
  /// stub, it returns once the file is there, or ends the process if it never
  /// will be.
  void awaitFile(StringRef Path) const;
  /// Waits for the late inputs, and says whether they came.
  bool awaitLateInputs() const { return ask(Request::LateInputs) != 0; }
  /// Returns once the first job of its family has ended.
  void awaitParsingJob() const { ask(Request::ParsingJob); }
  /// Lets other jobs have its slot while it runs \p Wait.
  void whileIdle(llvm::function_ref<void()> Wait) const;
  /// Adds \p Jobs to the graph, and waits for them without a slot. They start
  /// in order, and no more start once one has failed. Their messages and their
  /// failures reach the user only through this job.
  SubjobResults runSubjobs(ArrayRef<Job> Jobs) const;
  /// Gives back the slots that it has beside its own, and takes up to \p Most
  /// that no job wants now. Returns how many it has got.
  unsigned holdExtraSlots(unsigned Most) const {
    return ask(Request::ExtraSlots, Most);
  }
  /// Adds a line for --offload-explain.
  void note(const Twine &Line) const;
  /// For --offload-trace. A compile starts in its front end.
  void enter(CompileStage Stage) const;
  void log(const JobEvent &Event) const;

private:
  unsigned ask(Request What, unsigned Count = 0) const;

  const Job &Work;
  Descriptor Channel, Events, Mailbox;
};

} // namespace offload

#endif

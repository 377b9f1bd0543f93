// What a job's process can ask of the executor, and tell it.

#ifndef OFFLOAD_DRIVER_EXEC_SUPERVISOR_H
#define OFFLOAD_DRIVER_EXEC_SUPERVISOR_H

#include "driver/graph/Job.h"
#include "support/process/Descriptor.h"

namespace offload {

enum class Request : char {
  // Each of these gives up the job's slots. All but Idle are answered once the
  // job has a slot again.
  LateInputs,
  ParsingJob,
  Idle,
  Slot,
  /// The job goes on, and is answered with Granted once it has another slot.
  OneMore,
  /// It gives back such a slot, and is not answered.
  OneLess,
  /// It takes back a OneMore, and is answered at once.
  NoMore
};
enum class Answer : char { GiveUp, GoOn, Granted };

enum class CompileStage : uint8_t { FrontEnd, Backend };

struct StageMark {
  CompileStage Stage{};
  /// In ticks of the steady clock.
  int64_t Time = 0;

  friend auto fieldsOf(StageMark &M) { return std::tie(M.Stage, M.Time); }
};

/// The time that one of a job's helpers has spent on a task.
struct TaskMark {
  std::string Name;
  unsigned Helper = 0;
  /// In ticks of the steady clock.
  int64_t Start = 0, End = 0;

  friend auto fieldsOf(TaskMark &M) {
    return std::tie(M.Name, M.Helper, M.Start, M.End);
  }
};
int64_t steadyTicks();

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

/// What a job's process writes for the executor to read once it has ended. A
/// string is a line for --offload-explain.
using JobEvent = std::variant<std::string, StageMark, StageUse, Loss, TaskMark>;

class Supervisor {
public:
  Supervisor(const Job &Work, Descriptor Channel, Descriptor Events)
      : Work(Work), Channel(std::move(Channel)), Events(std::move(Events)) {}

  /// A job calls this before it opens a file. If that is a late input, it
  /// returns once the file is there, or ends the process if it never will be.
  void awaitFile(StringRef Path) const;
  /// Waits for the late inputs, and says whether they came.
  bool awaitLateInputs() const { return ask(Request::LateInputs); }
  /// Returns once the first job of its family has ended.
  void awaitParsingJob() const { ask(Request::ParsingJob); }
  /// Lets other jobs have its slot while it runs \p Wait.
  void whileIdle(llvm::function_ref<void()> Wait) const;
  /// Adds a line for --offload-explain.
  void note(const Twine &Line) const;
  /// For --offload-trace. A compile starts in its front end.
  void enter(CompileStage Stage) const;
  void log(const JobEvent &Event) const;
  /// One that only takes notes, for a process that holds none of the job's
  /// slots.
  Supervisor forHelper() const {
    return {Work, Descriptor(), Descriptor(::dup(Events.get()))};
  }

private:
  friend class ExtraSlots;
  bool tell(Request What) const;
  Answer readAnswer() const;
  bool ask(Request What) const;

  const Job &Work;
  Descriptor Channel, Events;
};

} // namespace offload

#endif

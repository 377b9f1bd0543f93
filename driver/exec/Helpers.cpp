#include "driver/exec/Helpers.h"
#include "driver/exec/slots/ExtraSlots.h"
#include "support/process/Fork.h"
#include "support/process/MemoryFile.h"
#include "support/process/SharedPages.h"
#include "llvm/Support/Signals.h"
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <list>
#include <poll.h>

using namespace llvm;

namespace offload {

namespace {

struct Helper {
  unsigned Number;
  int Process;
  /// The pipe closes when it ends.
  Descriptor Pipe, Results;
};

struct Finished {
  size_t Task = 0;
  std::string Bytes;
  int64_t Start = 0, End = 0;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(Finished &F) {
    return std::tie(F.Task, F.Bytes, F.Start, F.End);
  }
};

class Crew {
public:
  Crew(const Tasks &Work, const Supervisor *Executor)
      : Work(Work), Executor(Executor), Count(Work.Names.size()),
        Next(*new (SharedPages::Allocate(sizeof(Counter), 1)) Counter(0)),
        Extra(Executor), Results(Count) {}
  ~Crew() { SharedPages::Deallocate(&Next, sizeof(Counter), 1); }

  std::vector<std::optional<std::string>> run();

private:
  using Counter = std::atomic<size_t>;

  int work(size_t Task, const Descriptor &Into) const;
  void hire();
  void collect(const Helper &Done);
  void awaitEvent();

  const Tasks &Work;
  const Supervisor *Executor;
  size_t Count;
  /// The first task that no fork has taken.
  Counter &Next;
  ExtraSlots Extra;
  std::list<Helper> Helpers;
  unsigned Hired = 0;
  std::vector<std::optional<std::string>> Results;
};

} // namespace

int Crew::work(size_t Task, const Descriptor &Into) const {
  // After a crash here, the job's unfinished outputs must still be there.
  sys::unregisterHandlers();
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *, bool) { ::_exit(1); });
  if (!printIntoMemory())
    return 1;
  raw_fd_ostream Out(Into.get(), /*shouldClose=*/false, /*unbuffered=*/true);
  for (; Task < Count; Task = Next++) {
    int64_t Start = steadyTicks();
    TaskOutcome Outcome = Work.Run(Task);
    if (Outcome.EndsAll)
      Next = Count;
    Out << encode(
        Finished{Task, std::move(Outcome.Bytes), Start, steadyTicks()});
  }
  return 0;
}

void Crew::hire() {
  size_t First = Next++;
  if (First >= Count)
    return;
  int Ends[2] = {-1, -1};
  bool HasPipe = ::pipe2(Ends, O_CLOEXEC) == 0;
  Descriptor FarEnd(Ends[1]);
  Helper New{Hired++, -1, Descriptor(Ends[0]), memoryFile()};
  if (HasPipe && New.Results)
    New.Process = startFork([&] { return work(First, New.Results); });
  // To go on without the task would make the result depend on the machine.
  if (New.Process < 0)
    leaveLike({.Signal = SIGKILL});
  Helpers.push_back(std::move(New));
}

void Crew::collect(const Helper &Done) {
  Ending End = awaitFork(Done.Process);
  if (End.Signal &&
      !is_contained({SIGSEGV, SIGABRT, SIGILL, SIGTRAP, SIGFPE}, End.Signal))
    leaveLike(End);
  if (!End.succeeded())
    Next = Count;
  std::string Written = contentOf(Done.Results.get());
  for (codec::Reader From(Written); !From.atEnd();) {
    Finished Each;
    From.read(Each);
    if (From.failed())
      break;
    Results[Each.Task] = std::move(Each.Bytes);
    if (Executor)
      Executor->log(
          TaskMark{Work.Names[Each.Task], Done.Number, Each.Start, Each.End});
  }
}

void Crew::awaitEvent() {
  std::vector<pollfd> Watched = {{Next < Count ? Extra.request() : -1, POLLIN}};
  for (const Helper &Each : Helpers)
    Watched.push_back({Each.Pipe.get(), POLLIN});
  ::poll(Watched.data(), Watched.size(), -1);
  auto At = Helpers.begin();
  for (const pollfd &Event : drop_begin(Watched)) {
    if (Event.revents)
      collect(*At);
    At = Event.revents ? Helpers.erase(At) : std::next(At);
  }
  if (Watched.front().revents)
    Extra.accept();
}

std::vector<std::optional<std::string>> Crew::run() {
  for (;;) {
    while (Next < Count && Helpers.size() < std::max<size_t>(Work.LeastForks,
                                                             1 + Extra.count()))
      hire();
    while (Extra.count() && Extra.count() >= Helpers.size())
      Extra.giveOneBack();
    if (Helpers.empty())
      return std::move(Results);
    awaitEvent();
  }
}

std::vector<std::optional<std::string>> shareOut(const Tasks &Work,
                                                 const Supervisor *Executor) {
  return Crew(Work, Executor).run();
}

} // namespace offload

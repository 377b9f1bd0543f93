// Loops that threads share. Clang counts their iterations upwards in steps of
// one, and its upper bounds are inclusive.

#include "Gomp.h"

extern "C" {
using Start = bool(bool Up, Count From, Count To, Count Step, Count Chunk,
                   Count *First, Count *End);
Start GOMP_loop_ull_static_start, GOMP_loop_ull_dynamic_start,
    GOMP_loop_ull_guided_start, GOMP_loop_ull_ordered_static_start,
    GOMP_loop_ull_ordered_dynamic_start, GOMP_loop_ull_ordered_guided_start;
using RuntimeStart = bool(bool Up, Count From, Count To, Count Step,
                          Count *First, Count *End);
RuntimeStart GOMP_loop_ull_runtime_start, GOMP_loop_ull_ordered_runtime_start;
/// These go by the schedule that the loop was started with.
bool GOMP_loop_ull_runtime_next(Count *First, Count *End);
bool GOMP_loop_ull_ordered_runtime_next(Count *First, Count *End);
void GOMP_loop_end_nowait();
void GOMP_ordered_start();
void GOMP_ordered_end();
}

namespace {

/// Clang's numbers. An ordered loop adds Ordered, and higher bits are hints.
enum Schedule {
  StaticChunks = 33,
  Static = 34,
  Dynamic = 35,
  Guided = 36,
  AtRuntime = 37,
  Ordered = 32,
  TeamChunks = 91,
  Teams = 92,
  ScheduleMask = 0xFFFF
};

/// A thread is in one loop at most for each level of parallel regions. A loop
/// that is cancelled never says that it has ended.
template <class State> class PerLevel {
public:
  State &start() {
    int Level = omp_get_level();
    leaveAbove(Level - 1);
    auto *New = static_cast<Node *>(orStop(calloc(1, sizeof(Node))));
    New->Outer = Innermost;
    New->Level = Level;
    return (Innermost = New)->Value;
  }
  State &current() {
    leaveAbove(omp_get_level());
    return Innermost->Value;
  }
  void end() { leaveAbove(omp_get_level() - 1); }

private:
  struct Node {
    Node *Outer;
    int Level;
    State Value;
  };
  void leaveAbove(int Level) {
    while (Innermost && Innermost->Level > Level) {
      Node *Left = Innermost;
      Innermost = Left->Outer;
      free(Left);
    }
  }

  Node *Innermost = nullptr;
};

struct Dispatched {
  Count Lower, Iterations;
  /// libgomp hands out the first chunk when the loop starts.
  Count First, End;
  bool IsOrdered, IsNew, HasChunk;
};

struct Dimension {
  long long Lower, Iterations, Step;
};

/// A loop whose iterations wait for certain others.
struct Dependent {
  const Dimension *Dimensions;
  int Rank;
  /// The threads that are still in the loop, and then a flag for each
  /// iteration.
  int *Shared;

  /// Null if the loop has no such iteration.
  char *flagOf(const long long *Iteration) const {
    Count Index = 0;
    for (int Each = 0; Each < Rank; ++Each) {
      if (Iteration[Each] < 0 || Iteration[Each] >= Dimensions[Each].Iterations)
        return nullptr;
      Index = Index * Dimensions[Each].Iterations + Iteration[Each];
    }
    return reinterpret_cast<char *>(Shared + 1) + Index;
  }
};

thread_local PerLevel<Dispatched> DispatchedLoops;
thread_local PerLevel<Dependent> DependentLoops;

/// Each thread gets the iterations that GCC's code would give it.
template <class Index, class Distance>
void divide(int Kind, int &IsLast, Index &Lower, Index &Upper, Distance &Stride,
            Distance Chunk) {
  IsLast = 0;
  Stride = 1;
  if (Upper < Lower)
    return;
  Kind &= ScheduleMask;
  bool IsForTeams = Kind == Teams || Kind == TeamChunks;
  Count Sharers = IsForTeams ? omp_get_num_teams() : omp_get_num_threads();
  Count Own = IsForTeams ? omp_get_team_num() : omp_get_thread_num();
  Count All = Count(Upper) - Count(Lower) + 1, Before = 0, Taken = 0;
  if (Kind == Static || Kind == Teams) {
    Count Extra = All % Sharers;
    Before = Own * (All / Sharers) + (Own < Extra ? Own : Extra);
    Taken = All / Sharers + (Own < Extra);
    Stride = Distance(All);
    IsLast = Taken && Before + Taken == All;
  } else {
    Count Length = Chunk < 1 ? 1 : Count(Chunk) < All ? Chunk : All;
    Count Chunks = (All - 1) / Length + 1;
    Before = Own * Length;
    Taken = Own < Chunks ? Length : 0;
    Stride = Distance(Length * (Chunks < Sharers ? Chunks : Sharers));
    IsLast = Own == (Chunks - 1) % Sharers;
  }
  if (Taken)
    Upper = Index(Lower + Before + Taken - 1);
  Lower = Taken ? Index(Lower + Before) : Upper + 1;
}

void startDispatch(int Kind, Count Lower, Count Iterations, long long Chunk) {
  Kind &= ScheduleMask;
  Dispatched &Loop = DispatchedLoops.start();
  Loop = {Lower, Iterations, 0, 0, Kind >= StaticChunks + Ordered, true, false};
  if (Loop.IsOrdered)
    Kind -= Ordered;
  if (Kind == AtRuntime) {
    Loop.HasChunk = (Loop.IsOrdered ? GOMP_loop_ull_ordered_runtime_start
                                    : GOMP_loop_ull_runtime_start)(
        true, 0, Iterations, 1, &Loop.First, &Loop.End);
    return;
  }
  Start *Starts[][2] = {
      {GOMP_loop_ull_static_start, GOMP_loop_ull_ordered_static_start},
      {GOMP_loop_ull_dynamic_start, GOMP_loop_ull_ordered_dynamic_start},
      {GOMP_loop_ull_guided_start, GOMP_loop_ull_ordered_guided_start}};
  int Row = Kind == Dynamic ? 1 : Kind == Guided ? 2 : 0;
  Count Length = !Row && Kind != StaticChunks ? 0 : Chunk < 1 ? 1 : Chunk;
  Loop.HasChunk = Starts[Row][Loop.IsOrdered](true, 0, Iterations, 1, Length,
                                              &Loop.First, &Loop.End);
}

template <class Index> int nextChunk(int &IsLast, Index &Lower, Index &Upper) {
  Dispatched &Loop = DispatchedLoops.current();
  if (!Loop.IsNew)
    Loop.HasChunk =
        (Loop.IsOrdered ? GOMP_loop_ull_ordered_runtime_next
                        : GOMP_loop_ull_runtime_next)(&Loop.First, &Loop.End);
  Loop.IsNew = false;
  if (!Loop.HasChunk)
    return 0;
  Lower = Index(Loop.Lower + Loop.First);
  Upper = Index(Loop.Lower + Loop.End - 1);
  IsLast = Loop.End == Loop.Iterations;
  return 1;
}

} // namespace

#define LOOPS(Suffix, Index, Distance)                                         \
  ENTRY void __kmpc_for_static_init_##Suffix(                                  \
      void *, int, int Kind, int *IsLast, Index *Lower, Index *Upper,          \
      Distance *Stride, Distance, Distance Chunk) {                            \
    divide(Kind, *IsLast, *Lower, *Upper, *Stride, Chunk);                     \
  }                                                                            \
  ENTRY void __kmpc_dispatch_init_##Suffix(void *, int, int Kind, Index Lower, \
                                           Index Upper, Distance,              \
                                           Distance Chunk) {                   \
    startDispatch(Kind, Lower,                                                 \
                  Upper < Lower ? 0 : Count(Upper) - Count(Lower) + 1, Chunk); \
  }                                                                            \
  ENTRY int __kmpc_dispatch_next_##Suffix(void *, int, int *IsLast,            \
                                          Index *Lower, Index *Upper,          \
                                          Distance *Stride) {                  \
    *Stride = 1;                                                               \
    return nextChunk(*IsLast, *Lower, *Upper);                                 \
  }                                                                            \
  ENTRY void __kmpc_dispatch_fini_##Suffix(void *, int) {}

LOOPS(4, int, int)
LOOPS(4u, unsigned, int)
LOOPS(8, long long, long long)
LOOPS(8u, Count, long long)

ENTRY void __kmpc_for_static_fini(void *, int) {}

ENTRY void __kmpc_dispatch_deinit(void *, int) {
  GOMP_loop_end_nowait();
  DispatchedLoops.end();
}

ENTRY void __kmpc_ordered(void *, int) { GOMP_ordered_start(); }
ENTRY void __kmpc_end_ordered(void *, int) { GOMP_ordered_end(); }

/// libgomp follows dependences only in a loop that it divides up itself.
ENTRY void __kmpc_doacross_init(void *, int, int Rank,
                                const Dimension *Dimensions) {
  auto *Shared = static_cast<int *>(GOMP_single_copy_start());
  if (!Shared) {
    Count Flags = 1;
    for (int Each = 0; Each < Rank; ++Each)
      Flags *=
          Dimensions[Each].Iterations < 0 ? 0 : Dimensions[Each].Iterations;
    Shared = static_cast<int *>(orStop(calloc(1, sizeof(int) + Flags)));
    *Shared = omp_get_num_threads();
    GOMP_single_copy_end(Shared);
  }
  DependentLoops.start() = {Dimensions, Rank, Shared};
}

ENTRY void __kmpc_doacross_wait(void *, int, const long long *Iteration) {
  if (char *Flag = DependentLoops.current().flagOf(Iteration))
    while (!__atomic_load_n(Flag, __ATOMIC_ACQUIRE))
      sched_yield();
}

ENTRY void __kmpc_doacross_post(void *, int, const long long *Iteration) {
  if (char *Flag = DependentLoops.current().flagOf(Iteration))
    __atomic_store_n(Flag, 1, __ATOMIC_RELEASE);
}

ENTRY void __kmpc_doacross_fini(void *, int) {
  int *Shared = DependentLoops.current().Shared;
  DependentLoops.end();
  if (__atomic_sub_fetch(Shared, 1, __ATOMIC_ACQ_REL) == 0)
    free(Shared);
}

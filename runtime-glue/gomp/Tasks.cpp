// Tasks. Clang's code fills in a block that it has been given, and libgomp's
// task holds just the address of that.

#include "Gomp.h"

extern "C" {
void GOMP_task(void (*)(void *), void *Data, void (*Copy)(void *, void *),
               long Bytes, long Alignment, bool MayDefer, unsigned Flags,
               void **Dependences, int Priority, void *Event);
void GOMP_taskwait();
void GOMP_taskyield();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
}

namespace {

/// The start of Clang's block. The task's private variables follow.
struct Task {
  void *SharedVariables;
  int (*Body)(int Thread, Task *);
  int NextPart;
  int (*Destroy)(int Thread, Task *);
  int Priority;
};

/// Ours, just before that.
struct alignas(64) Header {
  Size Bytes, SharedOffset;
  int Flags;
  /// An untied task ends each of its parts by asking to be run again.
  bool IsRunning, RunsAgain;
};

enum ClangsFlag { IsFinal = 2, HasDestructors = 8, HasPriority = 32 };
enum GompsFlag { GompFinal = 2, GompDependences = 8, GompPriority = 16 };

struct Dependence {
  void *Address;
  Size Length;
  enum : unsigned char { OnlyReads = 1, OnAllMemory = 128 } Kind;
};

Header &headerOf(Task *Block) { return reinterpret_cast<Header *>(Block)[-1]; }

Size roundUp(Size Bytes) {
  return (Bytes + sizeof(Header) - 1) / sizeof(Header) * sizeof(Header);
}

Task *allocate(const Header &Model) {
  auto *Start = static_cast<Header *>(
      orStop(aligned_alloc(sizeof(Header), sizeof(Header) + Model.Bytes)));
  *Start = Model;
  return reinterpret_cast<Task *>(Start + 1);
}

void placeSharedVariables(Task *Block) {
  Block->SharedVariables =
      reinterpret_cast<char *>(Block) + headerOf(Block).SharedOffset;
}

void destroy(Task *Block) {
  if (headerOf(Block).Flags & HasDestructors)
    Block->Destroy(0, Block);
  free(&headerOf(Block));
}

/// A null task only waits for its dependences.
void run(void *Data) {
  Task *Block = *static_cast<Task **>(Data);
  if (!Block)
    return;
  Header &Own = headerOf(Block);
  Own.IsRunning = true;
  do {
    Own.RunsAgain = false;
    Block->Body(0, Block);
  } while (Own.RunsAgain);
  destroy(Block);
}

/// libgomp's list has its length, the number of addresses that are written,
/// those, and then the ones that are read.
void submit(Task *Block, bool MayDefer, const Dependence *Dependences = nullptr,
            Size Length = 0) {
  auto **List =
      static_cast<void **>(__builtin_alloca((Length + 2) * sizeof(void *)));
  Size Written = 0, Read = 0;
  for (Size Each = 0; Each < Length; ++Each) {
    auto [Address, Bytes, Kind] = Dependences[Each];
    if (Kind == Dependence::OnAllMemory) {
      GOMP_taskwait();
      return submit(Block, /*MayDefer=*/false);
    }
    List[Kind == Dependence::OnlyReads ? Length + 1 - Read++ : 2 + Written++] =
        Address;
  }
  List[0] = reinterpret_cast<void *>(Length);
  List[1] = reinterpret_cast<void *>(Written);
  int Flags = Block ? headerOf(Block).Flags : 0;
  GOMP_task(run, static_cast<void *>(&Block), nullptr, sizeof(Task *),
            alignof(Task *), MayDefer,
            (Flags & IsFinal ? GompFinal : 0) | (Length ? GompDependences : 0) |
                (Flags & HasPriority ? GompPriority : 0),
            List, Flags & HasPriority ? Block->Priority : 0, nullptr);
}

} // namespace

ENTRY Task *__kmpc_omp_task_alloc(void *, int, int Flags, Size Bytes,
                                  Size SharedBytes, decltype(Task::Body) Body) {
  Task *Block = allocate({roundUp(Bytes) + roundUp(SharedBytes), roundUp(Bytes),
                          Flags, false, false});
  placeSharedVariables(Block);
  Block->Body = Body;
  Block->NextPart = 0;
  return Block;
}

ENTRY Task *__kmpc_omp_target_task_alloc(void *, int, int Flags, Size Bytes,
                                         Size SharedBytes,
                                         decltype(Task::Body) Body, long long) {
  return __kmpc_omp_task_alloc(nullptr, 0, Flags, Bytes, SharedBytes, Body);
}

ENTRY int __kmpc_omp_task(void *, int, Task *Block) {
  if (Header &Own = headerOf(Block); Own.IsRunning)
    Own.RunsAgain = true;
  else
    submit(Block, /*MayDefer=*/true);
  return 0;
}

ENTRY int __kmpc_omp_task_with_deps(void *, int, Task *Block, int Length,
                                    const Dependence *Dependences, int,
                                    void *) {
  submit(Block, /*MayDefer=*/true, Dependences, Length);
  return 0;
}

/// The driver has removed the call of the body that would follow.
ENTRY void __kmpc_omp_task_begin_if0(void *, int, Task *Block) {
  submit(Block, /*MayDefer=*/false);
}

ENTRY void __kmpc_omp_task_complete_if0(void *, int, Task *) {}

ENTRY void __kmpc_omp_taskwait_deps_51(void *, int, int Length,
                                       const Dependence *Dependences, int,
                                       void *, int IsNowait) {
  submit(nullptr, IsNowait, Dependences, Length);
}

ENTRY int __kmpc_omp_reg_task_with_affinity(void *, int, Task *, int, void *) {
  return 0;
}

ENTRY int __kmpc_omp_taskwait(void *, int) {
  GOMP_taskwait();
  return 0;
}

ENTRY int __kmpc_omp_taskyield(void *, int, int) {
  GOMP_taskyield();
  return 0;
}

ENTRY void __kmpc_taskgroup(void *, int) { GOMP_taskgroup_start(); }
ENTRY void __kmpc_end_taskgroup(void *, int) { GOMP_taskgroup_end(); }

/// Each task is a copy of \p Model, in which \p Lower and \p Upper lie.
ENTRY void __kmpc_taskloop_5(void *, int, Task *Model, int MayDefer,
                             long long *Lower, long long *Upper, long long, int,
                             int Clause, Count Amount, int IsStrict,
                             void (*Construct)(Task *, Task *, int IsLast)) {
  constexpr int GrainSize = 1, NumTasks = 2;
  Count All = *Upper < *Lower ? 0 : *Upper - *Lower + 1;
  Amount += !Amount;
  bool HasExactGrain = Clause == GrainSize && IsStrict;
  Count Tasks = HasExactGrain         ? (All + Amount - 1) / Amount
                : Clause == GrainSize ? All / Amount + (All < Amount)
                : Clause == NumTasks  ? Amount
                                      : omp_get_num_threads();
  Tasks = Tasks < All ? Tasks : All;
  long long Next = *Lower, Last = *Upper;
  for (Count Each = 0; Each < Tasks; ++Each) {
    *Lower = Next;
    Next += HasExactGrain ? Amount : All / Tasks + (Each < All % Tasks);
    *Upper = Each + 1 == Tasks ? Last : Next - 1;
    Task *Block = allocate(headerOf(Model));
    __builtin_memcpy(Block, Model, headerOf(Model).Bytes);
    placeSharedVariables(Block);
    if (Construct)
      Construct(Block, Model, Each + 1 == Tasks);
    submit(Block, MayDefer);
  }
  destroy(Model);
}

ENTRY void __kmpc_taskloop(void *, int, Task *Model, int MayDefer,
                           long long *Lower, long long *Upper, long long, int,
                           int Clause, Count Amount,
                           void (*Construct)(Task *, Task *, int IsLast)) {
  __kmpc_taskloop_5(nullptr, 0, Model, MayDefer, Lower, Upper, 1, 1, Clause,
                    Amount, /*IsStrict=*/0, Construct);
}

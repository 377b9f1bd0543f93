// Parallel regions, and the constructs by which their threads wait for each
// other.

#include "Gomp.h"

extern "C" {
void GOMP_parallel(void (*)(void *), void *, unsigned Threads,
                   unsigned Binding);
void GOMP_parallel_start(void (*)(void *), void *, unsigned Threads);
void GOMP_parallel_end();
void GOMP_teams_reg(void (*)(void *), void *, unsigned Teams,
                    unsigned ThreadLimit, unsigned Flags);
bool GOMP_barrier_cancel();
bool GOMP_cancel(int Construct, bool Cancels);
bool GOMP_cancellation_point(int Construct);
bool GOMP_single_start();
void GOMP_critical_start();
void GOMP_critical_end();
void GOMP_critical_name_start(void *Lock);
void GOMP_critical_name_end(void *Lock);
void GOMP_atomic_start();
void GOMP_atomic_end();
void *GOMP_alloc(Size Alignment, Size Bytes, void *Allocator);
void GOMP_free(void *, void *Allocator);
void GOMP_warning(const char *, Size);
void GOMP_error(const char *, Size);
}

namespace {

/// The driver has packed the region's variables into one argument.
struct Region {
  void (*Body)(int *Thread, int *BoundThread, void *Variables);
  void *Variables;
};

/// The clauses of the region that this thread is about to start.
struct Clauses {
  unsigned Threads, Binding, Teams, ThreadLimit;
};

thread_local Clauses Pending;

Clauses takeClauses() {
  Clauses Taken = Pending;
  Pending = {};
  return Taken;
}

void enter(void *Started) {
  int Thread = 0;
  auto [Body, Variables] = *static_cast<Region *>(Started);
  Body(&Thread, &Thread, Variables);
}

/// Clang numbers the kinds of construct from 1, and libgomp gives each a bit.
int bitOf(int Construct) { return 1 << (Construct - 1); }

} // namespace

ENTRY int __kmpc_global_thread_num(void *) { return 0; }

ENTRY void __kmpc_push_num_threads(void *, int, int Threads) {
  Pending.Threads = Threads;
}

ENTRY void __kmpc_push_proc_bind(void *, int, int Binding) {
  constexpr int Master = 2, Primary = 5;
  Pending.Binding = Binding == Primary ? Master : Binding;
}

ENTRY void __kmpc_push_num_teams(void *, int, int Teams, int ThreadLimit) {
  Pending.Teams = Teams;
  Pending.ThreadLimit = ThreadLimit;
}

ENTRY void __kmpc_fork_call(void *, int, decltype(Region::Body) Body, ...) {
  __builtin_va_list Rest;
  __builtin_va_start(Rest, Body);
  Region Started{Body, __builtin_va_arg(Rest, void *)};
  __builtin_va_end(Rest);
  Clauses Given = takeClauses();
  GOMP_parallel(enter, &Started, Given.Threads, Given.Binding);
}

ENTRY void __kmpc_fork_teams(void *, int, decltype(Region::Body) Body, ...) {
  __builtin_va_list Rest;
  __builtin_va_start(Rest, Body);
  Region Started{Body, __builtin_va_arg(Rest, void *)};
  __builtin_va_end(Rest);
  Clauses Given = takeClauses();
  GOMP_teams_reg(enter, &Started, Given.Teams, Given.ThreadLimit, 0);
}

/// The caller runs the body, and there is no other thread to run it.
ENTRY void __kmpc_serialized_parallel(void *, int) {
  takeClauses();
  GOMP_parallel_start([](void *) {}, nullptr, 1);
}

ENTRY void __kmpc_end_serialized_parallel(void *, int) { GOMP_parallel_end(); }

ENTRY void __kmpc_barrier(void *, int) { GOMP_barrier(); }
ENTRY int __kmpc_cancel_barrier(void *, int) { return GOMP_barrier_cancel(); }
ENTRY void __kmpc_flush(void *) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

ENTRY int __kmpc_cancel(void *, int, int Construct) {
  return GOMP_cancel(bitOf(Construct), true);
}

ENTRY int __kmpc_cancellationpoint(void *, int, int Construct) {
  return GOMP_cancellation_point(bitOf(Construct));
}

ENTRY int __kmpc_master(void *, int) { return omp_get_thread_num() == 0; }
ENTRY void __kmpc_end_master(void *, int) {}

ENTRY int __kmpc_masked(void *, int, int Thread) {
  return omp_get_thread_num() == Thread;
}

ENTRY void __kmpc_end_masked(void *, int) {}
ENTRY int __kmpc_single(void *, int) { return GOMP_single_start(); }
ENTRY void __kmpc_end_single(void *, int) {}

/// libgomp chooses by itself which thread tells the others, and that need not
/// be the one that has the values.
ENTRY void __kmpc_copyprivate(void *, int, Size, void *Own,
                              void (*Copy)(void *To, void *From),
                              int HasValues) {
  void *Source = nullptr;
  auto **Shared = static_cast<void **>(GOMP_single_copy_start());
  if (!Shared)
    GOMP_single_copy_end(static_cast<void *>(Shared = &Source));
  if (HasValues)
    *Shared = Own;
  GOMP_barrier();
  if (!HasValues)
    Copy(Own, *Shared);
  GOMP_barrier();
}

/// The driver has made \p Lock the one that GCC's code uses, or null if the
/// section has no name.
ENTRY void __kmpc_critical(void *, int, void *Lock) {
  Lock ? GOMP_critical_name_start(Lock) : GOMP_critical_start();
}

ENTRY void __kmpc_critical_with_hint(void *, int, void *Lock, int) {
  __kmpc_critical(nullptr, 0, Lock);
}

ENTRY void __kmpc_end_critical(void *, int, void *Lock) {
  Lock ? GOMP_critical_name_end(Lock) : GOMP_critical_end();
}

/// 1 has the caller combine its values, under our lock.
ENTRY int __kmpc_reduce_nowait(void *, int, int, Size, void *, void *, void *) {
  GOMP_atomic_start();
  return 1;
}

ENTRY int __kmpc_reduce(void *, int, int, Size, void *, void *, void *) {
  GOMP_atomic_start();
  return 1;
}

ENTRY void __kmpc_end_reduce_nowait(void *, int, void *) { GOMP_atomic_end(); }
ENTRY void __kmpc_end_reduce(void *, int, void *) { GOMP_atomic_end(); }

ENTRY void *__kmpc_aligned_alloc(int, Size Alignment, Size Bytes,
                                 void *Allocator) {
  return GOMP_alloc(Alignment, Bytes, Allocator);
}

ENTRY void *__kmpc_alloc(int, Size Bytes, void *Allocator) {
  return GOMP_alloc(__BIGGEST_ALIGNMENT__, Bytes, Allocator);
}

ENTRY void __kmpc_free(int, void *Memory, void *Allocator) {
  GOMP_free(Memory, Allocator);
}

ENTRY void __kmpc_error(void *, int Severity, const char *Message) {
  constexpr Size UpToItsEnd = -1;
  (Severity == 1 ? GOMP_warning : GOMP_error)(Message, UpToItsEnd);
}

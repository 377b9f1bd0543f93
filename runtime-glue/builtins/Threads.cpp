// What threads do together: barriers, fences, votes, shuffles and clusters.

#include "Builtins.h"

/// Defines a function that is one intrinsic. \p Key names its declaration.
#define FORWARD(Linkage, Result, Name, Intrinsic, Parameters, Arguments)       \
  Result nvvm##Name Parameters NVVM(Intrinsic);                                \
  Linkage Result Name Parameters { return nvvm##Name Arguments; }
#define NULLARY(Result, Name, Intrinsic)                                       \
  FORWARD(BUILTIN, Result, Name, Intrinsic, (), ())

NULLARY(void, __threadfence_block, "membar.cta")
NULLARY(void, __threadfence, "membar.gl")
NULLARY(void, __threadfence_system, "membar.sys")

u32 countAtBarrier(u32, bool) NVVM("barrier.cta.red.popc.aligned.all");
bool allAtBarrier(u32, bool) NVVM("barrier.cta.red.and.aligned.all");
bool anyAtBarrier(u32, bool) NVVM("barrier.cta.red.or.aligned.all");
BUILTIN int __syncthreads_count(int Test) {
  return int(countAtBarrier(0, Test));
}
BUILTIN int __syncthreads_and(int Test) { return allAtBarrier(0, Test); }
BUILTIN int __syncthreads_or(int Test) { return anyAtBarrier(0, Test); }

// These are declared inside the functions that call them, and so have C++
// names. Clang has builtins of those names, which take a bool.
#define VOTE(Result, Theirs, Kind, Symbol)                                     \
  Theirs nvvmVote##Kind(u32, bool) NVVM("vote." #Kind ".sync");                \
  Result vote##Kind(u32, int) __asm__(Symbol);                                 \
  MANGLED Result vote##Kind(u32 Mask, int Test) {                              \
    return nvvmVote##Kind(Mask, Test);                                         \
  }
VOTE(int, bool, all, "_Z20__nvvm_vote_all_syncji")
VOTE(int, bool, any, "_Z20__nvvm_vote_any_syncji")
VOTE(int, bool, uni, "_Z20__nvvm_vote_uni_syncji")
VOTE(u32, u32, ballot, "_Z23__nvvm_vote_ballot_syncji")

#define SHUFFLE(Kind)                                                          \
  FORWARD(MANGLED, u32, __nvvm_shfl_##Kind##_sync, "shfl.sync." #Kind ".i32",  \
          (u32 Mask, u32 Value, u32 Lane, u32 Clamp),                          \
          (Mask, Value, Lane, Clamp))
SHUFFLE(idx)
SHUFFLE(up)
SHUFFLE(down)
SHUFFLE(bfly)

#define MATCH(Bits, T, Register)                                               \
  FORWARD(BUILTIN, u32, __match##Bits##_any_sync, "match.any.sync.i" #Bits,    \
          (u32 Mask, T Value), (Mask, Value))                                  \
  BUILTIN u32 __match##Bits##_all_sync(u32 Mask, T Value, int *AreEqual) {     \
    asm volatile("{ .reg .pred p; match.all.sync.b" #Bits " %0|p, %2, %3; "    \
                 "selp.u32 %1, 1, 0, p; }"                                     \
                 : "=r"(Mask), "=r"(*AreEqual)                                 \
                 : Register(Value), "r"(Mask));                                \
    return Mask;                                                               \
  }
MATCH(32, u32, "r")
MATCH(64, u64, "l")

#define REDUCE(T, Name, Operation)                                             \
  u32 nvvmReduce##Operation(u32, u32) NVVM("redux.sync." #Operation);          \
  BUILTIN T __reduce_##Name##_impl(u32 Mask, T Value) {                        \
    return T(nvvmReduce##Operation(Value, Mask));                              \
  }
REDUCE(int, add_sync_signed, add)
REDUCE(int, min_sync_signed, min)
REDUCE(int, max_sync_signed, max)
REDUCE(u32, add_sync_unsigned, add)
REDUCE(u32, min_sync_unsigned, umin)
REDUCE(u32, max_sync_unsigned, umax)
REDUCE(u32, and_sync_unsigned, and)
REDUCE(u32, or_sync_unsigned, or)
REDUCE(u32, xor_sync_unsigned, xor)

NULLARY(void, __nv_cluster_barrier_arrive_impl, "barrier.cluster.arrive")
NULLARY(void, __nv_cluster_barrier_arrive_relaxed_impl,
        "barrier.cluster.arrive.relaxed")
NULLARY(void, __nv_cluster_barrier_wait_impl, "barrier.cluster.wait")
NULLARY(void, __nv_threadfence_cluster_impl, "fence.sc.cluster")
NULLARY(u32, __nv_clusterRelativeBlockRank_impl,
        "read.ptx.sreg.cluster.ctarank")
NULLARY(u32, __nv_clusterSizeInBlocks_impl, "read.ptx.sreg.cluster.nctarank")

bool isExplicitCluster() NVVM("is_explicit_cluster");
BUILTIN u32 __nv_clusterDimIsSpecifed_impl() { return isExplicitCluster(); }

#define EXTENT(Name, Register)                                                 \
  u32 x##Name() NVVM("read.ptx.sreg." Register ".x");                          \
  u32 y##Name() NVVM("read.ptx.sreg." Register ".y");                          \
  u32 z##Name() NVVM("read.ptx.sreg." Register ".z");                          \
  BUILTIN void __nv_cluster##Name##_impl(u32 *X, u32 *Y, u32 *Z) {             \
    *X = x##Name();                                                            \
    *Y = y##Name();                                                            \
    *Z = z##Name();                                                            \
  }
EXTENT(Dim, "cluster.nctaid")
EXTENT(RelativeBlockIdx, "cluster.ctaid")
EXTENT(GridDimInClusters, "nclusterid")
EXTENT(Idx, "clusterid")

FORWARD(BUILTIN, void *, __nv_cluster_map_shared_rank_impl, "mapa",
        (const void *Address, u32 Rank), (Address, Rank))
FORWARD(BUILTIN, u32, __nv_cluster_query_shared_rank_impl, "getctarank",
        (const void *Address), (Address))

NULLARY(i64, clock64, "read.ptx.sreg.clock64")
BUILTIN long clock() { return clock64(); }
NULLARY(u32, __pm0, "read.ptx.sreg.pm0")
NULLARY(u32, __pm1, "read.ptx.sreg.pm1")
NULLARY(u32, __pm2, "read.ptx.sreg.pm2")
NULLARY(u32, __pm3, "read.ptx.sreg.pm3")

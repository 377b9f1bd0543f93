// The parts of offload-nvcc's pipeline for device code that LLVM does not have.
// A function that returns a bool says whether it changed anything.

#ifndef OFFLOAD_DRIVER_FRONTEND_OPTIMIZER_PASSES_H
#define OFFLOAD_DRIVER_FRONTEND_OPTIMIZER_PASSES_H

#include "llvm/IR/PassManager.h"

namespace offload {

/// Has LLVM's inliner take every call that a budget for each caller allows.
/// (Inlining.cpp)
void inlineWithinBudget(llvm::ModuleAnalysisManager &Analyses);

// Unrolling.cpp. The loops must be in LLVM's canonical form.

/// Replaces loops whose counts are known with copies of all their iterations.
bool unrollCounted(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
/// The same for loops that have no other loops left in them.
bool unrollInnermost(llvm::Function &F,
                     llvm::FunctionAnalysisManager &Analyses);
/// The same for counts that only came to light in the copies, and for bounds.
bool unrollUncovered(llvm::Function &F,
                     llvm::FunctionAnalysisManager &Analyses);
/// Gives the loops that are left several iterations in each trip.
bool unrollPartly(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

/// Turns memcpy, memmove and memset of a known size into the widest accesses
/// that their alignment allows. (Copies.cpp)
bool expandCopies(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
/// The code generator would drop a memmove between two state spaces.
bool makeMovesGeneric(llvm::Function &F,
                      llvm::FunctionAnalysisManager &Analyses);

// ReadOnlyLoads.cpp

/// Lets loads of a struct parameter that is only read move across anything.
bool markReadOnlyParameters(llvm::Function &F,
                            llvm::FunctionAnalysisManager &Analyses);
/// Sends loads of global memory through the read-only cache.
bool markReadOnlyLoads(llvm::Function &F,
                       llvm::FunctionAnalysisManager &Analyses);

/// Adds up the indices of an address before it scales them. (Addresses.cpp)
bool mergeIndices(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

/// Keeps strength reduction from the loops that it would harm.
/// (LoopCounters.cpp)
bool hideCounters(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

/// Respells what the code generator would spend more instructions on than nvcc.
/// (Peepholes.cpp)
bool shortenIdioms(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

// These come last in the code generator, where no pass would undo them.

/// Compares pointers with null in the generic space. (Peepholes.cpp)
bool testGenericPointers(llvm::Function &F);
/// Computes addresses in shared memory in 32 bits. (SharedAddresses.cpp)
bool narrowSharedAddresses(llvm::Function &F);
/// Moves index arithmetic up to its operands. (EarlySums.cpp)
bool hoistSums(llvm::Function &F);
/// Trades a few instructions for a register. (Recomputation.cpp)
bool recomputeCheapValues(llvm::Function &F);

} // namespace offload

#endif

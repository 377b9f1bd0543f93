// Emits the IR that holds linked device images and hands them to their
// runtime before main.
//
// LLVM's OffloadWrapper.h does the like, but cannot be told what a verified
// link needs: to register each host address once, to give libomptarget only its
// own entries, and to share the image with objects that register themselves.

#ifndef OFFLOAD_RUNTIME_GLUE_REGISTRATION_H
#define OFFLOAD_RUNTIME_GLUE_REGISTRATION_H

#include "runtime-glue/EntryTable.h"
#include "runtime-glue/Runtime.h"
#include "runtime-glue/VariableGuards.h"
#include "llvm/IR/IRBuilder.h"

namespace offload {

/// What the objects of a link expect of the code that registers their image.
struct GpuClients {
  /// Past about twice as many, an address may be registered again.
  uint64_t MostEntries = 0;
  /// The names by which HIP objects that register themselves refer to the image
  /// and to its handle. With those, link with --wrap for the
  /// HipWrappedFunctions.
  Strings SharedSymbols;
  /// The IDs of the CUDA modules in nvcc's format.
  Strings NvccModules;
  /// Whether those are all of the image's code.
  bool IsAllNvcc = false;
  /// Whether host code calls CudaLoadModule.
  bool LoadsOnDemand = false;
};

/// Registers a CUDA fat binary or a HIP bundle, and each host address once.
void emitGpuRegistration(llvm::Module &M, const EntryTable &Entries,
                         const Runtime &Gpu, StringRef FatBinary,
                         const GpuClients &Clients);

/// Registers OpenMP images, which go into \p Section. \p SharesTable says that
/// other runtimes have entries in the table too.
void emitOpenMPRegistration(llvm::Module &M, const EntryTable &Entries,
                            ArrayRef<DeviceImage> Images, StringRef Section,
                            bool SharesTable, const OpenMPVariables &Variables);

// The pieces that those two share.

using BodyEmitter = llvm::function_ref<void(llvm::IRBuilder<> &)>;

/// A constant with internal linkage, in the ELF-style \p Section if any.
llvm::GlobalVariable *defineConstant(llvm::Module &M, llvm::Constant *Value,
                                     const Twine &Name, StringRef Section = "",
                                     uint64_t Alignment = 8);

/// Calls a C function, whose type follows from the arguments.
llvm::CallInst *emitCall(llvm::IRBuilder<> &B, const Twine &Name,
                         ArrayRef<llvm::Value *> Args,
                         llvm::Type *Result = nullptr);

llvm::Value *emitFieldLoad(llvm::IRBuilder<> &B, const EntryTable &Entries,
                           llvm::Value *Entry, EntryField Field);

/// Emits a loop over the entries of \p Kind. \p Body gets the entry's address,
/// and must end by branching to the block that it is given.
void emitEntryLoop(
    llvm::IRBuilder<> &B, const EntryTable &Entries, OffloadKind Kind,
    llvm::function_ref<void(llvm::Value *Entry, llvm::BasicBlock *Next)> Body);

/// The earliest priority of a constructor that is not reserved for the
/// implementation.
inline constexpr int RegistrationPriority = 101;

/// Defines a function that runs \p Register, and has \p Unregister run after
/// the destructors of what is constructed later.
llvm::Function *emitSetup(llvm::Module &M, const Twine &Name,
                          BodyEmitter Register, BodyEmitter Unregister);

/// Has \p Setup run before the user's constructors.
void runAtStartup(llvm::Function &Setup);

/// Ends the process with a message if another image has registered one of the
/// variables. (VariableGuards.cpp)
void emitVariableClaims(llvm::IRBuilder<> &B, ArrayRef<std::string> Used);

/// False if \p Address is one of the variables, and another image uses it.
llvm::Value *emitKeepsEntry(llvm::IRBuilder<> &B, llvm::Value *Address,
                            ArrayRef<std::string> Unused);

/// Collects the callbacks of objects in nvcc's format. (NvccRegistration.cpp)
class NvccCallbacks {
public:
  NvccCallbacks(llvm::Module &M, ArrayRef<std::string> Modules);

  /// Each module's relocatable fat binary, and a null. From their PTX, CUDA's
  /// driver links the program anew for a GPU that the image does not serve.
  llvm::GlobalVariable *prelinked() const { return Prelinked; }
  void emitCalls(llvm::IRBuilder<> &B, llvm::Value *Handle) const;
  /// Has \p Setup run once the last of them has been handed over.
  void runAfterLast(llvm::Function &Setup) const;

private:
  ArrayRef<std::string> Modules;
  std::vector<llvm::GlobalVariable *> Slots;
  llvm::GlobalVariable *Prelinked = nullptr;
};

} // namespace offload

#endif

// What a device pass does differently for each target. Each has one class in
// this folder, beside its rules in bundler/targets/. The base class adds
// nothing to what Clang does.

#ifndef OFFLOAD_DRIVER_FRONTEND_TARGETS_TARGETFRONTEND_H
#define OFFLOAD_DRIVER_FRONTEND_TARGETS_TARGETFRONTEND_H

#include "driver/frontend/repairs/SourceRepair.h"
#include "support/LLVM.h"
#include "llvm/IR/Instruction.h"
#include "llvm/TargetParser/Triple.h"

namespace offload {

class TargetFrontend {
public:
  virtual ~TargetFrontend() = default;
  static const TargetFrontend &of(const llvm::Triple &Device);

  /// For CUDA and HIP.
  virtual std::vector<OwnedRepair> sourceRepairs() const { return {}; }
  /// Before any pass.
  virtual void repairModule(llvm::Module &) const {}
  /// What Clang adds to the name of a static variable that the host uses.
  virtual StringRef staticSuffix() const { return ".static."; }
  /// Whether code loads the address of a variable from a table, unless that
  /// variable is protected.
  virtual bool hasAddressTable() const { return false; }

  /// Whether the backend compiles \p Operation, whose C name is \p Name, and is
  /// exact enough. It is one of those that only some backends have.
  virtual bool compiles(StringRef /*Name*/,
                        const llvm::Instruction & /*Operation*/) const {
    return true;
  }
  /// Whether it converts between 128-bit integers and floating point.
  virtual bool convertsWideIntegers() const { return true; }
  /// The name of a C function in the vendor's math library.
  virtual std::string libraryName(StringRef Name, bool IsDouble) const {
    return (Name + (IsDouble ? "" : "f")).str();
  }

  /// Whether the code of a part can do no more on its own processor than on
  /// the common one. See TargetRules::commonProcessor().
  virtual bool suitsCommonProcessor(const llvm::Module &) const {
    return false;
  }
  /// After all passes over one part of a compile. Says whether it changed that.
  virtual bool finishPart(llvm::Module &) const { return false; }
  /// Why the code of parts cannot be joined under these options, or empty.
  virtual StringRef obstacleToSplit(const clang::CompilerInstance &) const {
    return "";
  }
};

const TargetFrontend &nvidiaFrontend();
const TargetFrontend &amdFrontend();

} // namespace offload

#endif

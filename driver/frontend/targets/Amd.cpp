// Device passes for AMD's GPUs.

#include "driver/frontend/targets/TargetFrontend.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace llvm;

namespace offload {

namespace {

class AmdFrontend final : public TargetFrontend {
  bool hasAddressTable() const override { return true; }
  bool compiles(StringRef Name, const Instruction &) const override {
    return Name != "tanh";
  }
  std::string libraryName(StringRef Name, bool IsDouble) const override {
    return ("__ocml_" + (Name == "powi" ? "pown" : Name) +
            (IsDouble ? "_f64" : "_f32"))
        .str();
  }

  StringRef
  obstacleToSplit(const clang::CompilerInstance &Compiler) const override {
    for (StringRef Arg : reverse(Compiler.getFrontendOpts().LLVMArgs))
      if (Arg.contains("-amdgpu-internalize-symbols"))
        return Arg.contains('=') ? Exported : "";
    return Exported;
  }

  static constexpr StringRef Exported = "its device functions are exported";
};

} // namespace

const TargetFrontend &amdFrontend() {
  static const AmdFrontend Instance;
  return Instance;
}

} // namespace offload

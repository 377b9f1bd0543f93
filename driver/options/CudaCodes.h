// What is made of each CUDA pass: machine code for some GPUs, PTX, or both.

#ifndef OFFLOAD_DRIVER_OPTIONS_CUDACODES_H
#define OFFLOAD_DRIVER_OPTIONS_CUDACODES_H

#include "support/LLVM.h"
#include "llvm/Option/ArgList.h"
#include <map>

namespace offload {

/// Clang knows no target for a family, such as sm_100f. This is the one whose
/// front end serves for \p Arch.
std::string withoutFamily(StringRef Arch);

/// A pass is named as sm_80. A code is sm_86, compute_80 for PTX, or lto_80 for
/// bitcode.
class CudaCodes {
public:
  /// Takes the value of --offload-gencode.
  Error add(StringRef Text);
  /// Takes Clang's own options into account. \p Archs are those of
  /// --offload-arch, and get the further ones for which images are linked.
  Error finish(const llvm::opt::ArgList &Args, Strings &Archs);

  /// Those that --offload-gencode names.
  Strings passes() const;
  /// For such a pass: all of its codes, and those that are machine code.
  const Strings &of(const std::string &Pass) const { return ByPass.at(Pass); }
  Strings gpusOf(const std::string &Pass) const;
  /// The same as gpusOf(), or else the pass's own architecture.
  Strings linkedOf(const std::string &Pass) const;
  /// Whether a link is to embed no machine code for \p Gpu, which stands only
  /// for PTX.
  bool isVirtual(StringRef Gpu) const;
  /// Whether the relocatable code for \p Gpu is to be embedded as PTX too.
  bool wantsPtx(StringRef Gpu) const;

private:
  bool includesPtx(StringRef Pass) const;

  struct ByNumber {
    bool operator()(StringRef A, StringRef B) const {
      return A.compare_numeric(B) < 0;
    }
  };
  std::map<std::string, Strings, ByNumber> ByPass;
  /// The values of --cuda-include-ptx and of its negation, in order.
  std::vector<std::pair<std::string, bool>> PtxOptions;
};

} // namespace offload

#endif

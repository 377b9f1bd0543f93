#include "driver/options/CudaCodes.h"
#include "bundler/DeviceTarget.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
namespace options = clang::options;

namespace offload {

static std::string ptxOf(StringRef Pass) {
  return ("compute_" + Pass.split('_').second).str();
}

std::string withoutFamily(StringRef Arch) { return Arch.rtrim('f').str(); }

static unsigned numberOf(StringRef Code) {
  unsigned Number = 0;
  StringRef Digits = Code.split('_').second;
  return Digits.consumeInteger(10, Number) ? 0 : Number;
}

/// \p Code as ptxas is to make it from the PTX \p Virtual, or empty if it
/// cannot.
static std::string madeFrom(StringRef Virtual, StringRef Code) {
  auto [Form, Name] = Code.split('_');
  bool IsSame = Name == Virtual.split('_').second;
  if (Form == "compute" || Form == "lto" || Virtual.ends_with("a"))
    return IsSame && is_contained({"compute", "lto", "sm"}, Form) ? Code.str()
                                                                  : "";
  if (Form != "sm" || numberOf(Code) < numberOf(Virtual))
    return "";
  if (!Virtual.ends_with("f"))
    return Code.str();
  if (numberOf(Code) / 10 != numberOf(Virtual) / 10)
    return "";
  return (Code + (isDigit(Code.back()) ? "f" : "")).str();
}

Error CudaCodes::add(StringRef Text) {
  auto [Virtual, List] = Text.split(':');
  SmallVector<StringRef> Codes;
  SplitString(List, Codes, ",; \t\r\n");
  if (!Virtual.starts_with("compute_") || !numberOf(Virtual) || Codes.empty())
    return createStringError(
        "invalid value in '--offload-gencode=" + Text +
        "'; write it as compute_80:sm_80,sm_86,compute_80");
  Strings &All = ByPass[("sm_" + Virtual.split('_').second).str()];
  for (StringRef Code : Codes) {
    std::string Made = madeFrom(Virtual, Code);
    if (Made.empty())
      return createStringError(Code + " cannot be made from " + Virtual);
    if (!is_contained(All, Made))
      All.push_back(Made);
  }
  return Error::success();
}

Error CudaCodes::finish(const llvm::opt::ArgList &Args, Strings &Archs) {
  for (const llvm::opt::Arg *Option :
       Args.filtered(options::OPT_cuda_include_ptx_EQ,
                     options::OPT_no_cuda_include_ptx_EQ))
    PtxOptions.emplace_back(
        Option->getValue(),
        Option->getOption().matches(options::OPT_cuda_include_ptx_EQ));
  // The planner makes a family's pass from that of its first GPU.
  for (const std::string &Pass : passes())
    if (is_contained(Archs, withoutFamily(Pass)))
      ByPass[withoutFamily(Pass)];
  for (auto &[Pass, Codes] : ByPass) {
    if (is_contained(Archs, Pass) && !is_contained(Codes, Pass))
      Codes.push_back(Pass);
    erase(Archs, Pass);
    if (includesPtx(Pass) && !is_contained(Codes, ptxOf(Pass)))
      Codes.push_back(ptxOf(Pass));
  }
  // A fat binary can hold two images for one GPU. In a package, they would look
  // like two sources.
  bool IsPackaged =
      Args.hasFlag(options::OPT_fgpu_rdc, options::OPT_fno_gpu_rdc, false) &&
      Args.hasFlag(options::OPT_offload_new_driver,
                   options::OPT_no_offload_new_driver, true);
  for (const std::string &Pass : passes()) {
    for (const std::string &Gpu : linkedOf(Pass)) {
      if (!is_contained(Archs, Gpu))
        Archs.push_back(Gpu);
      else if (IsPackaged && !gpusOf(Pass).empty())
        return createStringError(
            "the code for " + Gpu +
            " is asked for twice, from different architectures");
    }
  }
  return Error::success();
}

Strings CudaCodes::passes() const {
  return Strings(make_first_range(ByPass).begin(),
                 make_first_range(ByPass).end());
}

Strings CudaCodes::gpusOf(const std::string &Pass) const {
  Strings Gpus = of(Pass);
  erase_if(Gpus, [](StringRef Code) { return !Code.starts_with("sm_"); });
  return Gpus;
}

Strings CudaCodes::linkedOf(const std::string &Pass) const {
  Strings Gpus = gpusOf(Pass);
  return Gpus.empty() ? Strings{Pass} : Gpus;
}

bool CudaCodes::isVirtual(StringRef Gpu) const {
  bool IsNamed = false;
  for (const auto &[Pass, Codes] : ByPass) {
    if (!is_contained(linkedOf(Pass), Gpu))
      continue;
    if (Codes != Strings{ptxOf(Pass)})
      return false;
    IsNamed = true;
  }
  return IsNamed;
}

bool CudaCodes::includesPtx(StringRef Pass) const {
  for (const auto &[Named, Includes] : reverse(PtxOptions))
    if (Named == "all" || Named == Pass)
      return Includes;
  return false;
}

bool CudaCodes::wantsPtx(StringRef Gpu) const {
  for (const auto &[Pass, Codes] : ByPass)
    if (Strings Linked = linkedOf(Pass); is_contained(Linked, Gpu))
      return is_contained(Codes, ptxOf(Pass)) && Gpu == Linked.front();
  return includesPtx(Gpu);
}

} // namespace offload

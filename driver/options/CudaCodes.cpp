#include "driver/options/CudaCodes.h"
#include "bundler/DeviceTarget.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
namespace options = clang::options;

namespace offload {

static std::string ptxOf(StringRef Pass) {
  return ("compute_" + Pass.split('_').second).str();
}

static unsigned numberOf(StringRef Code) {
  unsigned Number = 0;
  StringRef Digits = Code.split('_').second;
  return Digits.consumeInteger(10, Number) ? 0 : Number;
}

Error CudaCodes::add(StringRef Text) {
  auto [Virtual, List] = Text.split(':');
  SmallVector<StringRef> Codes;
  SplitString(List, Codes, ",; \t\r\n");
  auto Invalid = [&](const Twine &Why) {
    return createStringError("invalid value in '--offload-gencode=" + Text +
                             "'; " + Why);
  };
  if (!Virtual.starts_with("compute_") || !numberOf(Virtual) || Codes.empty())
    return Invalid("write it as compute_80:sm_80,sm_86,compute_80");
  Strings &All = ByPass[("sm_" + Virtual.split('_').second).str()];
  for (StringRef Code : Codes) {
    if (Code != Virtual &&
        (!Code.starts_with("sm_") || numberOf(Code) < numberOf(Virtual)))
      return Invalid(Code + " cannot be made from " + Virtual);
    if (!is_contained(All, Code))
      All.push_back(Code.str());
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
  for (auto &[Pass, Codes] : ByPass) {
    if (is_contained(Archs, Pass) && !is_contained(Codes, Pass))
      Codes.push_back(Pass);
    erase(Archs, Pass);
    if (includesPtx(Pass) && !is_contained(Codes, ptxOf(Pass)))
      Codes.push_back(ptxOf(Pass));
  }
  StringSet<> Made(from_range, Archs);
  for (const std::string &Pass : passes()) {
    for (const std::string &Gpu : gpusOf(Pass))
      if (!Made.insert(Gpu).second)
        return createStringError(
            "the code for " + Gpu +
            " is asked for twice, from different architectures");
    append_range(Archs, linkedOf(Pass));
  }
  return Error::success();
}

Strings CudaCodes::passes() const {
  return Strings(make_first_range(ByPass).begin(),
                 make_first_range(ByPass).end());
}

Strings CudaCodes::gpusOf(const std::string &Pass) const {
  Strings Gpus = of(Pass);
  erase(Gpus, ptxOf(Pass));
  return Gpus;
}

Strings CudaCodes::linkedOf(const std::string &Pass) const {
  Strings Gpus = gpusOf(Pass);
  return Gpus.empty() ? Strings{Pass} : Gpus;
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

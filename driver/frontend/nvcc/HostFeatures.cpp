// With nvcc, the host's compiler preprocesses every pass. So headers must find
// thread_local in a device pass too, or they define other classes there.

#include "driver/frontend/nvcc/Preprocessing.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offload {
namespace {

/// The target has thread-local storage from a __has_feature to the end of its
/// condition. Device code that uses it is still refused.
struct ThreadLocalFeature : PPCallbacks {
  explicit ThreadLocalFeature(Preprocessor &PP) : PP(PP) {}

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    if (Macro.getMacroInfo()->isBuiltinMacro() &&
        PP.isParsingIfOrElifDirective() &&
        Name.getIdentifierInfo()->getName().starts_with("__has_"))
      set(true);
  }
  void If(SourceLocation, SourceRange, ConditionValueKind) override {
    set(false);
  }
  void Elif(SourceLocation, SourceRange, ConditionValueKind,
            SourceLocation) override {
    set(false);
  }

  void set(bool IsSupported) {
    struct Opened : TargetInfo {
      using TargetInfo::TLSSupported;
    };
    const_cast<TargetInfo &>(PP.getTargetInfo()).*&Opened::TLSSupported =
        IsSupported;
  }

  Preprocessor &PP;
};

} // namespace

void offerHostFeatures(Preprocessor &PP) {
  if (PP.getLangOpts().CUDAIsDevice)
    PP.addPPCallbacks(std::make_unique<ThreadLocalFeature>(PP));
}

} // namespace offload

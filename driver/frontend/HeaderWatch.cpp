#include "driver/frontend/HeaderWatch.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace offload {
namespace {

class HeaderWatch : public PPCallbacks {
public:
  HeaderWatch(Preprocessor &PP, Findings &Found) : PP(PP), Found(Found) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile)
      enter(File, SrcMgr::isSystem(Kind));
    else if (Open.size() > 1)
      leave(Open.pop_back_val());
  }

private:
  struct OpenFile {
    /// Empty for the predefined macros, and the includes of the options.
    OptionalFileEntryRef Entry;
    bool IsSystem;
    int64_t Start;
  };

  void enter(FileID File, bool IsSystem) {
    OptionalFileEntryRef Entry =
        PP.getSourceManager().getFileEntryRefForID(File);
    if (Entry && !IsSystem && !Open.empty() &&
        Seen.insert(Entry->getNameAsRequested()).second)
      Found.UserHeaders.emplace_back(Entry->getNameAsRequested());
    Open.push_back({Entry, IsSystem, timeNow()});
  }

  void leave(const OpenFile &Done) {
    constexpr int64_t Noticeable = 20'000'000;
    HeaderTimes &Times = Found.Times;
    int64_t Spent = timeNow() - std::max(Done.Start, Times.Since);
    if (Open.size() == 1)
      Times.Nanoseconds += Spent;
    if (Spent >= Noticeable && Done.Entry && !Open.back().IsSystem &&
        llvm::all_of(llvm::drop_begin(Open),
                     [](const OpenFile &Each) { return bool(Each.Entry); }) &&
        PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Done.Entry))
      Times.Slow.push_back({Done.Entry->getName().str(), Spent});
  }

  Preprocessor &PP;
  Findings &Found;
  /// The source comes first.
  SmallVector<OpenFile> Open;
  llvm::StringSet<> Seen;
};

} // namespace

void watchHeaders(Preprocessor &PP, Findings &Found) {
  PP.addPPCallbacks(std::make_unique<HeaderWatch>(PP, Found));
}

} // namespace offload

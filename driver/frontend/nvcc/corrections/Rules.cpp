#include "driver/frontend/nvcc/corrections/Rules.h"
#include "driver/frontend/nvcc/Spaces.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace offload {

Rules::Rules(const Diagnostic &Said, const CompilerInstance &Compiler)
    : Said(Said), Where(Said.getLocation()), Compiler(Compiler),
      Sources(Compiler.getSourceManager()) {
  correctName();
  correctConstant();
  correctExtension();
  if (!isInHostCode(Compiler, Where))
    correctDeviceExtension();
}

void Rules::edit(SourceLocation Token, const Twine &Text) {
  if (Token.isValid())
    Edits.push_back({identifyToken(Token, Sources), Text.str()});
}

void Rules::pass(SourceRange Operand, StringRef Function) {
  edit(Operand.getBegin(), "__offload::" + Function + "(@");
  edit(Operand.getEnd(), "@)");
}

SourceRange Rules::range(unsigned Index) const {
  return Index < Said.getNumRanges() ? Said.getRange(Index).getAsRange()
                                     : SourceRange();
}

void *Rules::argument(DiagnosticsEngine::ArgumentKind Kind) const {
  for (unsigned Index = 0; Index < Said.getNumArgs(); ++Index)
    if (Said.getArgKind(Index) == Kind)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<void *>(Said.getRawArg(Index));
  return nullptr;
}

std::string Rules::spelling(SourceLocation Token) const {
  if (Token.isInvalid())
    return "";
  SmallString<32> Buffer;
  return Lexer::getSpelling(Sources.getSpellingLoc(Token), Buffer, Sources,
                            Compiler.getLangOpts())
      .str();
}

SourceLocation Rules::scan(SourceLocation Start,
                           llvm::function_ref<bool(StringRef)> IsWanted,
                           decltype(Lexer::findNextToken) Step) const {
  if (Start.isInvalid())
    return {};
  SourceLocation First = Sources.getSpellingLoc(Start), At = First;
  while (!IsWanted(spelling(At))) {
    std::optional<Token> Next =
        Step(At, Sources, Compiler.getLangOpts(), false);
    if (!Next || Next->isOneOf(tok::semi, tok::eof))
      return {};
    At = Next->getLocation();
  }
  // In a macro, the text may go on where the expansion does not.
  SourceLocation Found = Start.getLocWithOffset(
      int(Sources.getFileOffset(At) - Sources.getFileOffset(First)));
  return Sources.isInFileID(Found, Sources.getFileID(Start)) ? Found
                                                             : SourceLocation();
}

SourceLocation Rules::after(SourceLocation Token) const {
  bool IsPast = false;
  return scan(Token, [&](StringRef) { return std::exchange(IsPast, true); });
}

} // namespace offload

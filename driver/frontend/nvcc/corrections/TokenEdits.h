// Edits of single tokens, which one compile of a source hands to the next as
// macros on its command line. The text stays as it is, so columns, __LINE__ and
// the result of # do too.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_CORRECTIONS_TOKENEDITS_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_CORRECTIONS_TOKENEDITS_H

#include "support/LLVM.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseSet.h"

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace offload {

/// Names a token as the parser gets it, alike in each compile of the source.
using TokenID = uint64_t;
TokenID identifyToken(clang::SourceLocation Where,
                      const clang::SourceManager &Sources);

struct TokenEdit {
  TokenID Token;
  /// What replaces it, with @ for the token itself. After an opening brace, a #
  /// at the end drops the rest of the block.
  std::string Text;

  bool operator<(const TokenEdit &Other) const {
    return std::tie(Token, Text) < std::tie(Other.Token, Other.Text);
  }
};

/// The arguments that make \p Edits. A later edit of a token goes around an
/// earlier one.
Strings editArguments(ArrayRef<TokenEdit> Edits);

/// Makes the edits that a preprocessor's arguments ask for.
class TokenEditor {
public:
  explicit TokenEditor(clang::Preprocessor &PP);

  /// \p Given is on its way from the preprocessor.
  void edit(clang::Token &Given);

private:
  clang::Preprocessor &PP;
  /// Of the edited tokens in their files. They spare most tokens an ID.
  llvm::DenseSet<uint32_t> Offsets;
};

} // namespace offload

#endif

// The pieces from which each target builds its check of inline assembly.

#ifndef OFFLOAD_BUNDLER_TARGETS_ASSEMBLYTEXT_H
#define OFFLOAD_BUNDLER_TARGETS_ASSEMBLYTEXT_H

#include "support/Attempt.h"

namespace offload {

/// Stands for an operand. It counts as a letter, so that a word which is pasted
/// together from operands is no known word.
inline constexpr llvm::StringLiteral AssemblyOperand = "\1";

/// Quotes the first word of \p Text.
Declined unknownAssembly(StringRef Text);

/// Each of \p Marks starts a comment that lasts to the end of its line.
std::string withoutComments(StringRef Text, ArrayRef<StringRef> Marks);

/// Applies \p Check to each statement that is not empty.
Attempt<> checkStatements(StringRef Code,
                          llvm::function_ref<Attempt<>(StringRef)> Check);

/// Removes the first word from \p Text, with the space around it. \p More has
/// the characters that a word may hold beside the usual ones.
StringRef takeWord(StringRef &Text, StringRef More = "");

/// \p Text may only have \p Punctuation, and words that pass \p IsKnown.
Attempt<> checkOperands(StringRef Text, StringRef Punctuation,
                        llvm::function_ref<bool(StringRef)> IsKnown);

/// Not "1b" or "1f", which refer to labels.
bool isNumber(StringRef Word);

/// The names that a code generator makes up all have some other form.
bool isPlainName(StringRef Word);

} // namespace offload

#endif

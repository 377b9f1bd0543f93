// For code that nvcc accepts and Clang refuses, the edits that say the same in
// standard C++. The names in __offload are those of nvcc/corrections.h.
//
// An edit in a template holds for all its instantiations. So it either leaves
// their meaning alone, or is an error in those that it does not suit.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_CORRECTIONS_RULES_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_CORRECTIONS_RULES_H

#include "driver/frontend/nvcc/corrections/TokenEdits.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Lex/Lexer.h"

namespace clang {
class CompilerInstance;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace offload {

using TokenEdits = std::vector<TokenEdit>;

/// Applies the rules to an error, or to one of its notes.
class Rules {
public:
  Rules(const clang::Diagnostic &Said, const clang::CompilerInstance &Compiler);

  /// Empty if none is for it.
  TokenEdits Edits;

private:
  // NameRules.cpp
  void correctName();
  std::string findScope() const;
  bool repeatsParameters(clang::SourceRange Brackets) const;

  // ConstantRules.cpp
  void correctConstant();
  void makeConstexpr(const clang::VarDecl &Variable);
  void forgetObject(const clang::VarDecl *Variable);
  void explainLength();

  // ExtensionRules.cpp
  void correctExtension();
  void correctDeviceExtension();
  void initializeArray();

  void edit(clang::SourceLocation Token, const Twine &Text);
  /// Puts a call of \p Function around \p Operand.
  void pass(clang::SourceRange Operand, StringRef Function);
  /// Invalid if the diagnostic has no such range.
  clang::SourceRange range(unsigned Index) const;
  /// Its first of that kind, or null.
  void *argument(clang::DiagnosticsEngine::ArgumentKind Kind) const;
  /// Empty for an invalid place.
  std::string spelling(clang::SourceLocation Token) const;
  /// The first token from \p Start on, as the text has them, that \p IsWanted.
  /// Invalid if a semicolon comes first.
  clang::SourceLocation scan(clang::SourceLocation Start,
                             llvm::function_ref<bool(StringRef)> IsWanted,
                             decltype(clang::Lexer::findNextToken) Step =
                                 clang::Lexer::findNextToken) const;
  clang::SourceLocation after(clang::SourceLocation Token) const;

  const clang::Diagnostic &Said;
  clang::SourceLocation Where;
  const clang::CompilerInstance &Compiler;
  const clang::SourceManager &Sources;
};

/// The template in whose body Clang has found \p Error, if nvcc would not look
/// for that before an instantiation. Otherwise null. (UnusedTemplates.cpp)
const clang::FunctionDecl *
templateToBlame(const clang::Diagnostic &Error,
                const clang::CompilerInstance &Compiler);

/// Drops its body, unless the parse has instantiated it. (UnusedTemplates.cpp)
TokenEdits editsForUnused(const clang::FunctionDecl &Template,
                          const clang::CompilerInstance &Compiler);

} // namespace offload

#endif

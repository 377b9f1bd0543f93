// A preamble is a precompiled header, and what Clang leaves out of one.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_PREAMBLE_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_PREAMBLE_H

#include "driver/frontend/Shortcuts.h"
#include "clang/Frontend/Utils.h"

namespace clang {
class ASTConsumer;
class Decl;
class Sema;
} // namespace clang

namespace offload {

enum PreambleField : uint8_t {
  ImageField,
  /// Lists of declarations, by their numbers in the image.
  DeclarationsField,
  /// Those whose order decides the order of the code, as the source had them.
  OrderedField,
  CounterField,
  /// The files that the image names in another way than the compile did.
  SpellingsField,
  DependenciesField,
  SharingField,
  PreambleFields
};

/// Writes the dependency file in place of Clang's own writer, which would list
/// a precompiled header's files in another order and by other names.
std::shared_ptr<clang::DependencyCollector>
collectDependencies(clang::CompilerInstance &Compiler,
                    ArrayRef<StringRef> First);

std::string
saveDeclarations(clang::Sema &Parsed,
                 llvm::function_ref<uint64_t(const clang::Decl *)> NumberOf);

/// Makes a compile start from a preamble.
void configurePreamble(clang::CompilerInstance &Compiler,
                       ArrayRef<StringRef> Fields);
using Consumers = std::vector<std::unique_ptr<clang::ASTConsumer>>;
/// Such a compile's consumer, which passes everything on to \p Inner. The
/// preamble stands for \p Size bytes of the source.
std::unique_ptr<clang::ASTConsumer>
preambleConsumer(clang::CompilerInstance &Compiler, ArrayRef<StringRef> Fields,
                 unsigned Size, Consumers Inner);

} // namespace offload

#endif

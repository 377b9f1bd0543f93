// A preamble is a precompiled header, and what Clang leaves out of one.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_H

#include "driver/frontend/Shortcuts.h"
#include "clang/Frontend/Utils.h"

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace offload {

enum PreambleField : uint8_t {
  ImageField,
  /// Lists of declarations, by their numbers in the image.
  DeclarationsField,
  /// Those that always become code, in the order of the source.
  EmittedField,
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

/// Loads a preamble in four steps, which a compile calls in this order.
class PreambleLoader {
public:
  PreambleLoader(ArrayRef<StringRef> Fields, unsigned Size)
      : Fields(Fields), Size(Size) {}

  /// Before the action starts.
  void configure(clang::CompilerInstance &Compiler) const;
  /// When the consumer is made.
  void prepare(clang::CompilerInstance &Compiler) const;
  /// When the consumer is initialized.
  void loadEmitted(clang::CompilerInstance &Compiler) const;
  /// When the consumer is given Sema.
  void restore(clang::CompilerInstance &Compiler, clang::Sema &Into) const;

private:
  ArrayRef<StringRef> Fields;
  unsigned Size;
};

} // namespace offload

#endif

// Gives a string literal one address, however many parts have it. It becomes a
// weak symbol that is named for its content, so each part still sees its value
// and depends on no other part.

#ifndef OFFLOAD_WRAPPER_PARTITION_LITERALS_H
#define OFFLOAD_WRAPPER_PARTITION_LITERALS_H

#include <string>

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

namespace offload {

/// Whether it is a nameless array of numbers that may share its address with an
/// equal one.
bool isLiteral(const llvm::GlobalVariable &Variable);

/// The mark goes along when the literal is moved to another module. The parts
/// of a compile pool other constants too, by their names, since there is one
/// source.
void markForPool(llvm::GlobalVariable &Literal);
std::string pooledName(const llvm::GlobalVariable &Literal);
/// Turns the marked literals into those symbols.
void poolLiterals(llvm::Module &M);

} // namespace offload

#endif

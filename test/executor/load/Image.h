// The device code of one fat binary: its PTX modules, linked, with their
// variables in memory.

#ifndef OFFLOAD_TEST_EXECUTOR_LOAD_IMAGE_H
#define OFFLOAD_TEST_EXECUTOR_LOAD_IMAGE_H

#include "test/executor/machine/Code.h"
#include "test/executor/machine/Memory.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

namespace offload::executor {

class Image;
struct Unit;

struct Function {
  /// It has no body if no module defines it.
  const FunctionSyntax *Syntax;
  Unit *Home;
  uint64_t Address;
  /// Of a kernel.
  std::vector<PlacedVariable> Parameters;
  /// As cudaFuncSetAttribute sets it.
  std::optional<uint64_t> MaxDynamicShared;
  std::unique_ptr<Code> Decoded;

  StringRef name() const { return Syntax->Name; }
  uint64_t parameterBytes() const {
    return Parameters.empty()
               ? 0
               : Parameters.back().Offset + Parameters.back().Size;
  }
};

struct Variable {
  const Declaration *Syntax;
  Unit *Home;
  /// Null for a shared or undefined variable.
  const Allocation *Storage = nullptr;
  /// What the host sees. It differs from Storage for a constant.
  const Allocation *HostView = nullptr;

  /// In its own state space.
  uint64_t address() const {
    return Storage->Address - layout::window(Syntax->Home);
  }
};

/// One of the two is set, if the name is known.
struct Symbol {
  Function *Callable = nullptr;
  Variable *Data = nullptr;
};

/// A module, and what the names in it refer to.
struct Unit {
  Image *Owner;
  std::unique_ptr<Module> Source;
  llvm::StringMap<Symbol> Names;
};

class Image {
public:
  Image(std::vector<std::string> Modules, Memory &Global);
  Image(const Image &) = delete;
  ~Image();

  /// As the runtime looks up a registered name: it sees local symbols too.
  Symbol find(StringRef Name) const;
  Function *functionAt(uint64_t Address);

private:
  void define(Unit &In, StringRef Name, Linkage Link, Symbol Definition);
  void addDefinitions(Unit &In);
  void resolveDeclarations(Unit &In);
  Symbol addFunction(Unit &In, const FunctionSyntax &Syntax);
  void allocate(Variable &Defined);
  static void relocate(const Variable &Defined);

  Memory &Global;
  std::deque<Unit> Units;
  std::deque<Function> Functions;
  std::deque<Variable> Variables;
  llvm::StringMap<std::pair<Linkage, Symbol>> Exported;
  uint64_t FirstAddress;
};

} // namespace offload::executor

#endif

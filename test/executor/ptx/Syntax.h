// A PTX module as it is written. The body of a function stays text until the
// function is first needed, since a program runs few of its kernels.

#ifndef OFFLOAD_TEST_EXECUTOR_PTX_SYNTAX_H
#define OFFLOAD_TEST_EXECUTOR_PTX_SYNTAX_H

#include "test/executor/ptx/Types.h"
#include "llvm/ADT/SmallVector.h"
#include <map>
#include <memory>

namespace offload::executor {

/// In rising order of precedence in a link.
enum class Linkage : uint8_t { Local, Extern, Weak, Visible };

/// Part of an initializer that is the address of a symbol, or one byte of it.
struct Relocation {
  uint64_t Offset;
  StringRef Symbol;
  int64_t Addend = 0;
  bool Generic = false;
  unsigned Shift = 0;
};

struct Declaration {
  StringRef Name;
  Space Home = Space::Global;
  Linkage Link = Linkage::Local;
  Type Element;
  uint64_t Size = 0, Align = 1;
  bool Managed = false;
  bool IsVector = false;
  /// The last parameter of a variadic function. Its size is a limit.
  bool IsVariadic = false;
  /// N, if this declares the registers Name<N>.
  unsigned Range = 0;
  /// The bytes after these are zero.
  std::vector<uint8_t> Initial;
  std::vector<Relocation> Relocations;
};

struct Signature {
  std::vector<Declaration> Results, Parameters;
};

struct FunctionSyntax : Signature {
  StringRef Name;
  Linkage Link = Linkage::Local;
  bool IsKernel = false;
  /// With its braces. It is empty for a declaration.
  StringRef Body;
  std::optional<Dim3> MaxThreads, RequiredThreads, ClusterShape;
};

struct Module {
  std::string Text;
  /// As in 90, for .target sm_90a.
  unsigned Target = 0;
  std::vector<Declaration> Variables;
  std::vector<FunctionSyntax> Functions;
  /// Each alias, and the function that it stands for.
  std::vector<std::pair<StringRef, StringRef>> Aliases;
  std::map<unsigned, StringRef> Files;

  /// \p Place points into Text.
  unsigned lineOf(const char *Place) const;
};

std::unique_ptr<Module> parseModule(std::string Text);

struct Operand {
  enum FormType : uint8_t {
    /// Index is into Body::Registers.
    Register,
    /// Index is into Body::Variables, and Number is added to the address.
    Variable,
    /// A special register or a symbol of the module, with Number as above.
    Global,
    /// Index is into Body::Statements.
    Label,
    /// Index is into Body::Prototypes.
    Prototype,
    /// Number has the bits of these three.
    Integer,
    Single,
    Double,
    /// "_"
    Sink,
    /// Items are in braces or parentheses, or are a table of labels.
    List,
    /// Items are on each side of "|".
    Pair,
    /// Items are in brackets, and Number is added to the first.
    Address
  };

  FormType Form = Sink;
  /// It has "!" or "-" in front.
  bool Negated = false;
  unsigned Index = 0;
  int64_t Number = 0;
  StringRef Name;
  /// As the "x" of %tid.x.
  StringRef Suffix;
  std::vector<Operand> Items;
};

/// Where an instruction is from.
struct Origin {
  StringRef Text;
  /// From the last .loc, or else 0.
  unsigned File = 0, Line = 0;
};

struct Statement {
  Origin From;
  std::optional<Operand> Guard;
  StringRef Opcode;
  llvm::SmallVector<StringRef, 4> Modifiers;
  std::vector<Operand> Operands;
  /// From the pragma used_bytes_mask: a bit for each byte of a load.
  uint32_t UsedBytes = ~0U;
  /// It is a branch that the executor has added.
  bool Added = false;
};

struct Body {
  struct RegisterInfo {
    StringRef Name;
    unsigned Bits;
  };
  struct VariableInfo : Declaration {
    /// For the argument or result of a call, its place among those that are in
    /// scope together.
    std::optional<uint64_t> CallOffset;
  };

  /// Only those that are used.
  std::vector<RegisterInfo> Registers;
  /// The function's parameters, its results, and then what its body declares.
  std::vector<VariableInfo> Variables;
  std::vector<Signature> Prototypes;
  std::vector<Statement> Statements;
};

Body parseBody(const Module &Source, const FunctionSyntax &Function);

} // namespace offload::executor

#endif

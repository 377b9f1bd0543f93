// Parses what is outside the bodies of functions.

#include "test/executor/ptx/Declarations.h"

using namespace llvm;

namespace offload::executor {

static Dim3 parseShape(Lexer &In) {
  Dim3 Shape;
  Shape.X = In.integer();
  if (In.take(","))
    Shape.Y = In.integer();
  if (In.take(","))
    Shape.Z = In.integer();
  return Shape;
}

static FunctionSyntax parseFunction(Lexer &In, Linkage Link) {
  FunctionSyntax Function;
  Function.Link = Link;
  Function.IsKernel = In.next() == ".entry";
  Function.Name = parseSignature(In, Function);
  while (In.kind() == Lexer::Directive) {
    if (In.take(".maxntid"))
      Function.MaxThreads = parseShape(In);
    else if (In.take(".reqntid"))
      Function.RequiredThreads = parseShape(In);
    else if (In.take(".reqnctapercluster"))
      Function.ClusterShape = parseShape(In);
    else if (In.take(".maxnreg") || In.take(".minnctapersm") ||
             In.take(".maxclusterrank"))
      In.integer();
    else if (In.take(".pragma"))
      In.skipPast(";");
    else if (!In.take(".noreturn") && !In.take(".explicitcluster"))
      In.unexpected();
  }
  if (!In.take(";"))
    Function.Body = In.skipBraces();
  return Function;
}

static void parseSymbol(Lexer &In, Module &Into) {
  Linkage Link = In.take(".extern")                       ? Linkage::Extern
                 : In.take(".visible")                    ? Linkage::Visible
                 : In.take(".weak") || In.take(".common") ? Linkage::Weak
                                                          : Linkage::Local;
  if (In.peek() == ".entry" || In.peek() == ".func") {
    Into.Functions.push_back(parseFunction(In, Link));
    return;
  }
  for (Declaration &Variable : parseDeclarations(In)) {
    Variable.Link = Link;
    Into.Variables.push_back(std::move(Variable));
  }
  In.expect(";");
}

static void parseTarget(Lexer &In, Module &Into) {
  do {
    StringRef Word = In.expect(Lexer::Name);
    if (Word.consume_front("sm_"))
      Word.consumeInteger(10, Into.Target);
  } while (In.take(","));
}

/// LLVM may write a folder and a name, and nvcc a name, a time and a size.
static void parseFile(Lexer &In, Module &Into) {
  StringRef &Name = Into.Files[In.integer()];
  while (In.kind() == Lexer::String)
    Name = In.next().trim('"');
  while (In.take(","))
    In.integer();
}

std::unique_ptr<Module> parseModule(std::string Text) {
  auto Parsed = std::make_unique<Module>();
  Parsed->Text = std::move(Text);
  Lexer In(*Parsed, Parsed->Text);
  In.expect(".version");
  In.expect(Lexer::Number);
  while (In.kind() != Lexer::End) {
    if (In.take(".target")) {
      parseTarget(In, *Parsed);
    } else if (In.take(".address_size")) {
      In.expect("64");
    } else if (In.take(".file")) {
      parseFile(In, *Parsed);
    } else if (In.take(".section")) {
      In.next();
      In.skipBraces();
    } else if (In.take(".pragma")) {
      In.skipPast(";");
    } else if (In.take(".alias")) {
      StringRef Alias = In.expect(Lexer::Name);
      In.expect(",");
      Parsed->Aliases.emplace_back(Alias, In.expect(Lexer::Name));
      In.expect(";");
    } else {
      parseSymbol(In, *Parsed);
    }
  }
  return Parsed;
}

} // namespace offload::executor

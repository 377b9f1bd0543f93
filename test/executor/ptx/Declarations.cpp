#include "test/executor/ptx/Declarations.h"

using namespace llvm;

namespace offload::executor {

/// Parses all that comes before the name. Size is that of one element.
static Declaration parseQualifiers(Lexer &In) {
  Declaration Common;
  std::optional<Space> Home = parseSpace(In.peek().substr(1));
  if (!Home)
    In.unexpected();
  In.next();
  Common.Home = *Home;
  unsigned Count = 1;
  uint64_t Align = 0;
  // What follows .ptr describes the memory that a parameter points to.
  bool AfterPointer = false;
  while (In.kind() == Lexer::Directive) {
    StringRef Word = In.peek().substr(1);
    if (In.take(".align")) {
      int64_t Bytes = In.integer();
      Align = AfterPointer ? Align : Bytes;
    } else if (In.take(".attribute")) {
      for (StringRef Part : {"(", ".managed", ")"})
        In.expect(Part);
      Common.Managed = true;
    } else if (std::optional<Type> Element = parseType(Word)) {
      Common.Element = *Element;
      In.next();
    } else if (In.take(".v2") || In.take(".v4")) {
      Count = Word.back() - '0';
      Common.IsVector = true;
    } else if (Word == "ptr" || (AfterPointer && parseSpace(Word))) {
      AfterPointer = true;
      In.next();
    } else {
      In.unexpected();
    }
  }
  Common.Size = uint64_t(Count) * Common.Element.bytes();
  Common.Align = std::max<uint64_t>({Align, Common.Size, 1});
  return Common;
}

static void parseAddress(Lexer &In, Declaration &Into, Relocation Place) {
  Place.Symbol = In.expect(Lexer::Name);
  if (Place.Symbol == "generic" && In.take("(")) {
    Place.Generic = true;
    Place.Symbol = In.expect(Lexer::Name);
    In.expect(")");
  }
  if (In.peek() == "+" || In.peek() == "-")
    Place.Addend = In.integer();
  Into.Relocations.push_back(Place);
}

static void parseElement(Lexer &In, Declaration &Into, uint64_t Offset) {
  uint64_t Bits = 0;
  if (In.kind() == Lexer::Name) {
    parseAddress(In, Into, {Offset});
  } else {
    Bits = constantBits(In.constant(), Into.Element);
    // A number before parentheses is a mask that selects one byte.
    if (In.take("(")) {
      unsigned Shift = countr_zero(Bits) % 64;
      Bits = 0;
      if (In.kind() == Lexer::Name)
        parseAddress(In, Into, {.Offset = Offset, .Shift = Shift});
      else
        Bits = In.integer() >> Shift;
      In.expect(")");
    }
  }
  Into.Initial.resize(Offset + Into.Element.bytes());
  for (uint64_t Byte = Offset; Byte < Into.Initial.size(); ++Byte, Bits >>= 8)
    Into.Initial[Byte] = Bits;
}

/// \p Strides has the size of an item at each level of braces.
static void parseInitializer(Lexer &In, Declaration &Into, uint64_t Offset,
                             ArrayRef<uint64_t> Strides) {
  if (Strides.empty())
    return parseElement(In, Into, Offset);
  In.expect("{");
  do {
    parseInitializer(In, Into, Offset, Strides.drop_front());
    Offset += Strides.front();
  } while (In.take(","));
  In.expect("}");
}

static Declaration parseDeclarator(Lexer &In, Declaration Declared) {
  Declared.Name = In.expect(Lexer::Name);
  if (In.take("<")) {
    Declared.Range = In.integer();
    In.expect(">");
  }
  SmallVector<uint64_t> Extents, Strides;
  while (In.take("[")) {
    Extents.push_back(In.peek() == "]" ? 0 : In.integer());
    In.expect("]");
  }
  if (Declared.IsVector)
    Strides.push_back(Declared.Element.bytes());
  for (uint64_t Extent : reverse(Extents)) {
    Strides.insert(Strides.begin(), Declared.Size);
    Declared.Size *= Extent;
  }
  if (Declared.Home == Space::Param && !Declared.Size) {
    Declared.IsVariadic = true;
    Declared.Size = 4096;
  }
  if (In.take("=")) {
    parseInitializer(In, Declared, 0, Strides);
    if (!Declared.Size && !Strides.empty())
      Declared.Size = alignTo(Declared.Initial.size(), Strides.front());
    if (Declared.Initial.size() > Declared.Size)
      In.unexpected();
  }
  return Declared;
}

std::vector<Declaration> parseDeclarations(Lexer &In) {
  Declaration Common = parseQualifiers(In);
  std::vector<Declaration> All;
  do
    All.push_back(parseDeclarator(In, Common));
  while (In.take(","));
  return All;
}

static std::vector<Declaration> parseParameters(Lexer &In) {
  std::vector<Declaration> All;
  if (!In.take("(") || In.take(")"))
    return All;
  do
    All.push_back(parseDeclarator(In, parseQualifiers(In)));
  while (In.take(","));
  In.expect(")");
  return All;
}

StringRef parseSignature(Lexer &In, Signature &Into) {
  Into.Results = parseParameters(In);
  StringRef Name = In.expect(Lexer::Name);
  Into.Parameters = parseParameters(In);
  return Name;
}

} // namespace offload::executor

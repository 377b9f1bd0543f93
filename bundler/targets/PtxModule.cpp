#include "bundler/targets/PtxModule.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

static bool isInWord(char Letter) {
  return isAlnum(Letter) || Letter == '_' || Letter == '.' || Letter == '%' ||
         Letter == '$';
}

StringRef takePtxToken(StringRef &Text) {
  for (;;) {
    Text = Text.drop_while(isSpace);
    if (Text.starts_with("//"))
      Text = Text.split('\n').second;
    else if (Text.consume_front("/*"))
      Text = Text.split("*/").second;
    else
      break;
  }
  size_t Size = 0;
  while (Size < Text.size() && isInWord(Text[Size]))
    ++Size;
  if (Text.starts_with("\"")) {
    for (Size = 1; Size < Text.size() && Text[Size] != '"'; ++Size)
      Size += Text[Size] == '\\';
    ++Size;
  }
  StringRef Token = Text.take_front(std::max<size_t>(Size, 1));
  Text = Text.substr(Token.size());
  return Token;
}

static StringRef between(const char *Start, const char *End) {
  return {Start, static_cast<size_t>(End - Start)};
}

static StringRef takeLine(StringRef &Text) {
  StringRef Line;
  std::tie(Line, Text) = Text.split('\n');
  return Line.trim();
}

/// Removes the rest of a block that has just been opened.
static bool skipBlock(StringRef &Text) {
  for (size_t Depth = 1; Depth;) {
    StringRef Token = takePtxToken(Text);
    if (Token.empty())
      return false;
    Depth += Token == "{";
    Depth -= Token == "}";
  }
  return true;
}

/// \p Text has lost \p First, the first token after the symbol's linkage.
static bool readSymbol(StringRef First, StringRef &Text, PtxSymbol &Into) {
  if (First == ".func" || First == ".entry")
    Into.Kind = First == ".func" ? PtxSymbol::Function : PtxSymbol::Kernel;
  else if (!is_contained({".global", ".const", ".shared"}, First))
    return false;
  bool IsVariable = Into.Kind == PtxSymbol::Variable;
  Into.IsDefinition = IsVariable && Into.Linkage != ".extern";
  for (size_t Depth = 0;;) {
    StringRef Token = takePtxToken(Text);
    if (Token.empty())
      return false;
    Depth += Token == "(";
    Depth -= Token == ")";
    if (Token == ";")
      break;
    if (Token == "{" && !IsVariable) {
      Into.IsDefinition = true;
      if (!skipBlock(Text))
        return false;
      break;
    }
    // The limits that follow a kernel's parameters are for its definition.
    if (!IsVariable && (Token == ")" || Token == ".noreturn"))
      Into.Prototype = between(First.begin(), Token.end());
    if (Into.Name.empty() && !Depth && isInWord(Token.front()) &&
        Token.front() != '.' && !isDigit(Token.front()))
      Into.Name = Token;
  }
  Into.Text = between(First.begin(), Text.begin());
  return !Into.Name.empty() &&
         (IsVariable || Into.Prototype.end() > Into.Name.end());
}

Attempt<PtxModule> PtxModule::read(StringRef Text) {
  PtxModule Read;
  for (StringRef Token; !(Token = takePtxToken(Text)).empty();) {
    bool IsKnown = true;
    if (is_contained({".version", ".target", ".address_size"}, Token)) {
      Read.Header += (Token + " " + takeLine(Text) + "\n").str();
    } else if (Token == ".file") {
      StringRef Number = takePtxToken(Text);
      Read.Files.emplace_back(Number, takeLine(Text));
    } else if (Token == ".section") {
      Read.Sections.push_back(takePtxToken(Text));
      IsKnown = takePtxToken(Text) == "{" && takePtxToken(Text) == "}";
    } else {
      PtxSymbol &Symbol = Read.Symbols.emplace_back();
      if (is_contained({".visible", ".weak", ".extern"}, Token))
        Symbol.Linkage = std::exchange(Token, takePtxToken(Text));
      IsKnown = readSymbol(Token, Text, Symbol);
    }
    if (!IsKnown)
      return decline("its PTX has the directive '" + Token + "'");
  }
  return Read;
}

std::string PtxModule::ending() const {
  std::string Text;
  for (auto [Number, Name] : Files)
    Text += ("\t.file\t" + Number + " " + Name + "\n").str();
  for (StringRef Name : Sections)
    Text += ("\t.section\t" + Name + "\t{\t}\n").str();
  return Text;
}

} // namespace offload

#include "bundler/targets/AssemblyText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

Declined unknownAssembly(StringRef Text) {
  std::string Shown;
  raw_string_ostream Out(Shown);
  printEscapedString(
      join(split(Text.take_until(isSpace), AssemblyOperand), "%0"), Out);
  return decline("inline assembly with '" + Shown + "'");
}

static bool endsLine(char C) { return C == '\n' || C == '\r'; }

std::string withoutComments(StringRef Text, ArrayRef<StringRef> Marks) {
  std::string Code;
  while (!Text.empty()) {
    if (any_of(Marks, [&](StringRef Mark) { return Text.starts_with(Mark); })) {
      Text = Text.drop_until(endsLine);
    } else if (size_t End = Text.starts_with("/*") ? Text.find("*/", 2) : 0;
               End && End != StringRef::npos) {
      Code += ' ';
      Text = Text.drop_front(End + 2);
    } else {
      Code += Text.front();
      Text = Text.drop_front();
    }
  }
  return Code;
}

StringRef takeWord(StringRef &Text, StringRef More) {
  Text = Text.ltrim();
  StringRef Word = Text.take_while([&](char C) {
    return isAlnum(C) || StringRef("_$%.").contains(C) ||
           AssemblyOperand.contains(C) || More.contains(C);
  });
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

Attempt<> checkOperands(StringRef Text, StringRef Punctuation,
                        function_ref<bool(StringRef)> IsKnown) {
  while (!(Text = Text.ltrim()).empty()) {
    if (Punctuation.contains(Text.front())) {
      Text = Text.drop_front();
      continue;
    }
    StringRef Word = takeWord(Text);
    if (Word.empty() || (Word != AssemblyOperand && !IsKnown(Word)))
      return unknownAssembly(Word.empty() ? Text : Word);
  }
  return Success();
}

bool isNumber(StringRef Word) {
  static const Regex Number(
      R"(^([0-9]+(\.[0-9]*)?(e[0-9]+)?|0x[0-9a-f]+|0b[01]+)$)",
      Regex::IgnoreCase);
  return Number.match(Word);
}

bool isPlainName(StringRef Word) {
  return !Word.empty() && isAlpha(Word.front()) &&
         all_of(Word, [](char C) { return isAlnum(C) || C == '_'; });
}

Attempt<> checkStatements(StringRef Code,
                          function_ref<Attempt<>(StringRef)> Check) {
  SmallVector<StringRef> Lines;
  SplitString(Code, Lines, "\n\r;");
  for (StringRef Line : Lines)
    if (!Line.trim().empty())
      if (Attempt<> Done = Check(Line); !Done)
        return Done;
  return Success();
}

} // namespace offload

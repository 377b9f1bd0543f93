#include "wrapper/inputs/LinkerScript.h"

using namespace llvm;

namespace offload {

/// Takes the next word or parenthesis off \p Text, quotes and all.
static StringRef consumeToken(StringRef &Text) {
  while ((Text = Text.ltrim(" \t\r\n,;")).consume_front("/*"))
    Text = Text.split("*/").second;
  size_t End = Text.starts_with("\"")
                   ? std::min(Text.find('"', 1), Text.size()) + 1
                   : std::max<size_t>(1, Text.find_first_of(" \t\r\n,;()"));
  StringRef Token = Text.take_front(End);
  Text = Text.substr(End);
  return Token;
}

LinkerScript LinkerScript::read(StringRef Script) {
  LinkerScript Read;
  auto Add = [&](StringRef Token, bool IsFolder) {
    ScriptName Found{IsFolder ? ScriptName::Folder : ScriptName::File,
                     Token.trim('"'), size_t(Token.data() - Script.data()),
                     Token.size()};
    if (!IsFolder && Token.starts_with("-l")) {
      Found.Kind = ScriptName::Library;
      Found.Name = Token.drop_front(2);
    }
    Read.Names.push_back(Found);
  };

  StringRef Text = Script, Command, Previous;
  unsigned Depth = 0;
  for (StringRef Token; !(Token = consumeToken(Text)).empty();
       Previous = Token) {
    if (Depth == 0 && Previous == "INCLUDE") {
      Add(Token, /*IsFolder=*/false);
    } else if (Depth == 0) {
      Command = Previous;
      Read.OnlyNamesInputs &=
          is_contained({"INPUT", "GROUP", "OUTPUT_FORMAT", "(", ")"}, Token) ||
          Token.trim('"').starts_with("elf64-");
      Depth =
          Token == "(" &&
          is_contained({"INPUT", "GROUP", "STARTUP", "SEARCH_DIR"}, Command);
    } else if (Token == "(" || Token == ")") {
      Token == "(" ? ++Depth : --Depth;
    } else if (Token != "AS_NEEDED") {
      Add(Token, Command == "SEARCH_DIR");
    }
  }
  return Read;
}

} // namespace offload

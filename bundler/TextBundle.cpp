// The text form of Clang's offload bundle.

#include "bundler/ClangBundle.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace offload {

StringRef commentIn(StringRef Type) {
  return StringSwitch<StringRef>(Type)
      .Cases({"i", "ii", "cui", "hipi"}, "//")
      .Cases({"d", "s"}, "#")
      .Case("ll", ";")
      .Default("");
}

static std::string marker(StringRef Comment, StringRef Edge) {
  return ("\n" + Comment + " " + BundleMagic + "__" + Edge + "__ ").str();
}

std::string writeTextBundle(ArrayRef<BundleEntry> Entries, StringRef Comment) {
  std::string Text;
  raw_string_ostream Out(Text);
  for (const BundleEntry &Entry : Entries)
    Out << marker(Comment, "START") << Entry.ID << '\n'
        << Entry.Bytes << marker(Comment, "END") << Entry.ID << '\n';
  return Text;
}

Expected<std::vector<BundleEntry>> readTextBundle(StringRef Text,
                                                  StringRef Comment) {
  std::string Start = marker(Comment, "START"), End = marker(Comment, "END");
  std::vector<BundleEntry> Entries;
  while (Text.contains(Start)) {
    auto [ID, Rest] = Text.split(Start).second.split('\n');
    size_t Size = Rest.find(End);
    if (Size == StringRef::npos)
      return createStringError("bundle entry '" + ID.rtrim() + "' has no end");
    // With CRLF, the line break before a marker has two bytes.
    StringRef Bytes = Rest.take_front(Size);
    if (ID.ends_with("\r"))
      Bytes.consume_back("\r");
    Entries.push_back({ID.rtrim().str(), Bytes});
    Text = Rest.drop_front(Size);
  }
  return Entries;
}

} // namespace offload

#include "driver/dialects/NvccLine.h"
#include "driver/dialects/Dialect.h"
#include "support/files/Arguments.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

Strings NvccLine::all(StringRef Name) const {
  Strings Values;
  for (const auto &[Option, Value] : Arguments)
    if (Option->Short == Name)
      Values.push_back(Value);
  return Values;
}

std::string NvccLine::last(StringRef Name, StringRef Otherwise) const {
  Strings Values = all(Name);
  return Values.empty() ? Otherwise.str() : Values.back();
}

Strings NvccLine::words(StringRef Name) const {
  Strings Words;
  for (const std::string &Each : all(Name))
    append_range(Words, wordsOf(Each));
  return Words;
}

/// A comma that is escaped or between double quotes separates nothing.
static Strings itemsOf(StringRef List) {
  Strings Items(1);
  bool IsQuoted = false;
  for (; !List.empty(); List = List.drop_front()) {
    IsQuoted ^= List.front() == '"';
    if (List.starts_with("\\,"))
      Items.back() += (List = List.drop_front()).front();
    else if (List.front() == ',' && !IsQuoted)
      Items.emplace_back();
    else
      Items.back() += List.front();
  }
  erase(Items, "");
  return Items;
}

/// nvcc hands these to a shell, between double quotes.
static std::string asTheToolGets(const NvccOption &Option, StringRef Item) {
  if (is_contained({"I", "isystem", "include", "L"}, Option.Short))
    return Item.trim('"').str();
  if (Option.Short != "D")
    return Item.str();
  std::string Text;
  for (; !Item.empty(); Item = Item.drop_front()) {
    if (Item.starts_with("\\\"") || Item.starts_with("\\\\"))
      Item = Item.drop_front();
    Text += Item.front();
  }
  return Text;
}

static bool allows(const NvccOption &Option, StringRef Value) {
  return Option.Is != NvccOption::Setting || Option.Text.empty() ||
         is_contained(split(Option.Text, ' '), Value);
}

Error NvccLine::add(const NvccOption &Option, StringRef Spelling,
                    StringRef Value, unsigned Depth) {
  if (Option.Is == NvccOption::Refused)
    return createStringError("'" + Spelling +
                             "' is not supported: " + Option.Text);
  for (const std::string &Item : Option.Takes == NvccOption::List
                                     ? itemsOf(Value)
                                     : Strings{Value.str()}) {
    if (!allows(Option, Item))
      return createStringError("'" + Item + "' is not a value of '" + Spelling +
                               "', which takes one of: " + Option.Text);
    Arguments.push_back({&Option, asTheToolGets(Option, Item)});
    if (Option.Short != "optf")
      continue;
    constexpr unsigned Deepest = 16;
    if (Depth > Deepest)
      return createStringError("the options file '" + Item +
                               "' includes itself");
    Expected<Strings> More = expandResponseFiles("@" + Item);
    if (!More)
      return More.takeError();
    if (*More == Strings{"@" + Item})
      return createStringError("cannot read the options file '" + Item + "'");
    if (Error E = read(*More, Depth + 1))
      return E;
  }
  return Error::success();
}

/// Its option, and its value if that is part of the word.
static std::pair<const NvccOption *, std::optional<StringRef>>
lookUp(StringRef Word) {
  auto [Name, Value] = Word.split('=');
  if (const NvccOption *Option = nvccOptionNamed(Name))
    return {Option, Name == Word ? std::nullopt : std::optional(Value)};
  if (Word.size() > 2 && Word[0] == '-' &&
      (StringRef("DUILlO").contains(Word[1]) ||
       (Word[1] == 't' && isDigit(Word[2]))))
    return {nvccOptionNamed(Word.take_front(2)), Word.drop_front(2)};
  return {};
}

/// ccache takes us for Clang, and adds the last.
static bool isPassedOn(StringRef Word) {
  return Word.starts_with("--offload-") || Word.starts_with("--cuda-path=") ||
         Word == "-Xclang" || Word == "-fcolor-diagnostics";
}

Error NvccLine::read(ArrayRef<std::string> Args, unsigned Depth) {
  while (!Args.empty()) {
    StringRef Word = Args.front();
    auto [Option, Value] = lookUp(Word);
    StringRef Next = Args.size() > 1 ? StringRef(Args[1]) : "";
    // GCC has a -Werror too.
    if (Option && Word.starts_with("-Werror")) {
      if (!allows(*Option, Value.value_or(Next).split(',').first))
        Option = nullptr;
    } else if (Option && IsClangs && Option->isClangsToo()) {
      Option = nullptr;
    }
    if (!Option && (IsClangs || isPassedOn(Word))) {
      append_range(ForClang, takeClangOption(Args).second);
      continue;
    }
    Args = Args.drop_front();
    if (!Option) {
      (Word.size() > 1 && Word.front() == '-' ? Unknown : Inputs)
          .push_back(Word.str());
      continue;
    }
    StringRef Spelling = Word.split('=').first;
    if (Option->Takes == NvccOption::Flag && Value)
      return createStringError("'" + Spelling + "' takes no value");
    if (Option->Takes != NvccOption::Flag && !Value) {
      if (Args.empty())
        return createStringError("'" + Spelling + "' needs a value");
      Value = Args.consume_front();
    }
    if (Error E = add(*Option, Spelling, Value.value_or(""), Depth))
      return E;
  }
  return Error::success();
}

Expected<NvccLine> NvccLine::parse(ArrayRef<std::string> Args) {
  Expected<Strings> Own = expandResponseFiles(Args);
  if (!Own)
    return Own.takeError();
  NvccLine Line;
  // Such as --offload-doctor.
  Line.IsClangs = !Own->empty() && all_of(*Own, isPassedOn);
  for (auto [Index, Word] : enumerate(*Own))
    Line.IsClangs |= StringRef(Word).starts_with("--cuda-gpu-arch=") ||
                     Word == "-xcuda" ||
                     StringRef(Word).starts_with("-print-") || Word == "-###" ||
                     (Word == "cuda" && Index && (*Own)[Index - 1] == "-x");
  Strings All = wordsOfVariable("NVCC_PREPEND_FLAGS");
  append_range(All, *Own);
  append_range(All, wordsOfVariable("NVCC_APPEND_FLAGS"));
  if (Error E = Line.read(All, 0))
    return E;
  // CMake's link names no architecture if the target has only PTX.
  if (!Line.Unknown.empty() &&
      any_of(*Own,
             [](StringRef Word) { return Word.starts_with("--cuda-path="); }) &&
      none_of(Line.Inputs, [](StringRef Input) {
        return Input.ends_with(".cu") || Input.ends_with(".cpp");
      })) {
    Line = {};
    Line.IsClangs = true;
    if (Error E = Line.read(All, 0))
      return E;
  }
  if (!Line.Unknown.empty() && !Line.has("forward-unknown-opts") &&
      !Line.has("forward-unknown-to-host-compiler") &&
      !Line.has("forward-unknown-to-host-linker"))
    return createStringError(
        "unknown option '" + Line.Unknown.front() +
        "'; pass the host compiler's options with -Xcompiler");
  return Line;
}

} // namespace offload

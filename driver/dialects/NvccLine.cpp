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

Strings
NvccLine::typedWithout(function_ref<bool(const NvccOption &)> Left) const {
  Strings Words;
  for (const auto &[Option, Each] : Typed)
    if (!Option || (Option->Short != "optf" && !Left(*Option)))
      append_range(Words, Each);
  return Words;
}

Error NvccLine::checkSupported() const {
  for (const auto &[Option, Words] : Typed)
    if (Option && Option->Is == NvccOption::Refused)
      return createStringError("'" + StringRef(Words.front()).split('=').first +
                               "' is not supported: " + Option->Text);
  if (last("device-stack-protector") == "true")
    return createStringError("'-device-stack-protector' is not supported: LLVM "
                             "has no stack canaries for GPUs");
  return Error::success();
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

/// In nvcc's options files, an apostrophe is a character like any other.
static void splitOptionsFile(StringRef Text, StringSaver &Saver,
                             SmallVectorImpl<const char *> &Words,
                             bool MarksLines) {
  std::string Escaped;
  for (bool IsEscaped = false; char Each : Text) {
    if (Each == '\'' && !IsEscaped)
      Escaped += '\\';
    IsEscaped = !IsEscaped && Each == '\\';
    Escaped += Each;
  }
  cl::TokenizeGNUCommandLine(Escaped, Saver, Words, MarksLines);
}

static bool allows(const NvccOption &Option, StringRef Value) {
  return Option.Is != NvccOption::Setting || Option.Text.empty() ||
         is_contained(split(Option.Text, ' '), Value);
}

Error NvccLine::add(const NvccOption &Option, StringRef Spelling,
                    StringRef Value, unsigned Depth) {
  if (Option.Takes == NvccOption::Number &&
      (Value.empty() || !all_of(Value, isDigit)))
    return createStringError("'" + Value + "' is not a value of '" + Spelling +
                             "', which takes a number");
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
    Expected<Strings> More = expandResponseFiles("@" + Item, splitOptionsFile);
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

static bool isOwn(StringRef Word) {
  return Word.starts_with("--offload-") || Word.starts_with("--cuda-path=") ||
         is_contained({"-Xclang", "-###"}, Word);
}

Error NvccLine::read(ArrayRef<std::string> Args, unsigned Depth) {
  while (!Args.empty()) {
    StringRef Word = Args.front();
    auto [Option, Value] = lookUp(Word);
    StringRef Next = Args.size() > 1 ? StringRef(Args[1]) : "";
    // GCC has a -Werror too.
    if (Option && Word.starts_with("-Werror") &&
        !allows(*Option, Value.value_or(Next).split(',').first))
      Option = nullptr;
    if (!Option && isOwn(Word)) {
      append_range(Own, takeClangOption(Args).second);
      continue;
    }
    Args = Args.drop_front();
    if (!Option && (Word.size() == 1 || !Word.starts_with("-"))) {
      // CMake passes an empty word if no host compiler is set.
      if (!Word.empty())
        Inputs.push_back(Word.str());
      continue;
    }
    Typed.push_back({Option, {Word.str()}});
    if (!Option) {
      Unknown.push_back(Word.str());
      continue;
    }
    StringRef Spelling =
        Value ? Word.drop_back(Value->size()).rtrim('=') : Word;
    if (Option->Takes == NvccOption::Flag && Value)
      return createStringError("'" + Spelling + "' takes no value");
    if (Option->Takes != NvccOption::Flag && !Value) {
      if (Args.empty())
        return createStringError("'" + Spelling + "' needs a value");
      Value = Args.consume_front();
      Typed.back().second.push_back(Value->str());
    }
    if (Error E = add(*Option, Spelling, Value.value_or(""), Depth))
      return E;
  }
  return Error::success();
}

Expected<NvccLine> NvccLine::parse(ArrayRef<std::string> Args) {
  Expected<Strings> Expanded = expandResponseFiles(Args);
  if (!Expanded)
    return Expanded.takeError();
  NvccLine Line;
  Strings All = wordsOfVariable("NVCC_PREPEND_FLAGS");
  append_range(All, *Expanded);
  append_range(All, wordsOfVariable("NVCC_APPEND_FLAGS"));
  if (Error E = Line.read(All, 0))
    return E;
  if (!Line.Unknown.empty() && !Line.has("forward-unknown-opts") &&
      !Line.has("forward-unknown-to-host-compiler") &&
      !Line.has("forward-unknown-to-host-linker"))
    return createStringError(
        "unknown option '" + Line.Unknown.front() +
        "'; pass the host compiler's options with -Xcompiler");
  return Line;
}

} // namespace offload

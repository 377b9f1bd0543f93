// Turns values into bytes and back, for cache records, keys, messages and the
// files that steps hand to each other. It is not JSON, since paths need not be
// UTF-8, and much of the content is code.
//
// A number is an unsigned LEB128. A string or a list is its length and then its
// content. A structure takes part by having a function fieldsOf(), which ties
// its members, or by having text() and parse(). Bytes that are missing or left
// over are an error.

#ifndef OFFLOAD_SUPPORT_CODEC_H
#define OFFLOAD_SUPPORT_CODEC_H

#include "support/files/FileBytes.h"
#include "llvm/Support/LEB128.h"
#include <optional>
#include <tuple>
#include <variant>

namespace offload {

namespace codec {

template <class T, template <class...> class Template>
inline constexpr bool Is = false;
template <template <class...> class Template, class... Parts>
inline constexpr bool Is<Template<Parts...>, Template> = true;

template <class T>
concept Textual = requires(const T &Value) { T::parse(Value.text()); };

template <class T> void write(llvm::raw_ostream &Out, const T &Value) {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    llvm::encodeULEB128(static_cast<uint64_t>(Value), Out);
  } else if constexpr (std::is_convertible_v<const T &, StringRef>) {
    StringRef Text = Value;
    write(Out, Text.size());
    Out << Text;
  } else if constexpr (Textual<T>) {
    write(Out, Value.text());
  } else if constexpr (Is<T, std::optional>) {
    write(Out, Value.has_value());
    if (Value)
      write(Out, *Value);
  } else if constexpr (Is<T, std::variant>) {
    write(Out, Value.index());
    std::visit([&](const auto &Held) { write(Out, Held); }, Value);
  } else if constexpr (requires { Value.size(); }) {
    write(Out, Value.size());
    for (const auto &Element : Value)
      write(Out, Element);
  } else if constexpr (!std::is_empty_v<T>) {
    std::apply([&](const auto &...Each) { (write(Out, Each), ...); },
               fieldsOf(const_cast<T &>(Value)));
  }
}

/// After a failure, it reads nothing more.
class Reader {
public:
  explicit Reader(StringRef Bytes) : Rest(Bytes) {}

  bool failed() const { return Failed; }
  bool atEnd() const { return Rest.empty(); }

  /// A StringRef then points into the bytes.
  template <class T> void read(T &Value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      Value = static_cast<T>(number());
    } else if constexpr (Textual<T>) {
      Value = T::parse(text());
    } else if constexpr (std::is_convertible_v<const T &, StringRef>) {
      Value = text();
    } else if constexpr (Is<T, std::optional>) {
      if (number())
        read(Value.emplace());
    } else if constexpr (Is<T, std::variant>) {
      readAlternative(Value, number());
    } else if constexpr (requires { Value.size(); }) {
      for (uint64_t Left = number(); Left && !Failed; --Left)
        read(Value.emplace_back());
    } else if constexpr (!std::is_empty_v<T>) {
      std::apply([this](auto &...Each) { (this->read(Each), ...); },
                 fieldsOf(Value));
    }
  }

private:
  uint64_t number() {
    unsigned Size = 0;
    const char *Problem = nullptr;
    uint64_t Value = Failed || Rest.empty()
                         ? 0
                         : llvm::decodeULEB128(Rest.bytes_begin(), &Size,
                                               Rest.bytes_end(), &Problem);
    Failed |= !Size || Problem;
    Rest = Rest.substr(Size);
    return Failed ? 0 : Value;
  }
  StringRef text() {
    uint64_t Size = number();
    Failed |= Size > Rest.size();
    StringRef Text = Rest.take_front(Size);
    Rest = Rest.substr(Size);
    return Text;
  }
  template <size_t Index = 0, class T>
  void readAlternative(T &Value, uint64_t Wanted) {
    if constexpr (Index == std::variant_size_v<T>)
      Failed = true;
    else if (Wanted == Index)
      read(Value.template emplace<Index>());
    else
      readAlternative<Index + 1>(Value, Wanted);
  }

  StringRef Rest;
  bool Failed = false;
};

} // namespace codec

template <class... Types> std::string encode(const Types &...Values) {
  std::string Bytes;
  [[maybe_unused]] llvm::raw_string_ostream Out(Bytes);
  (codec::write(Out, Values), ...);
  return Bytes;
}

/// Empty unless \p Bytes are exactly one value of that type.
template <class T> std::optional<T> decode(StringRef Bytes) {
  codec::Reader From(Bytes);
  T Value{};
  From.read(Value);
  if (From.failed() || !From.atEnd())
    return std::nullopt;
  return Value;
}

template <class T> Expected<T> decodeFile(StringRef Path) {
  FileBytes Files;
  Expected<StringRef> Bytes = Files.read(Path);
  if (!Bytes)
    return Bytes.takeError();
  if (std::optional<T> Value = decode<T>(*Bytes))
    return std::move(*Value);
  return createStringError("'" + Path +
                           "' is damaged, or is from another version");
}

} // namespace offload

#endif

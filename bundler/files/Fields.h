// Turns a structure into bytes and back, for the files that steps hand to each
// other. They are not JSON, since paths need not be UTF-8. A structure takes
// part by having a function fieldsOf(), which ties its members, or by having
// text() and parse().

#ifndef OFFLOAD_BUNDLER_FILES_FIELDS_H
#define OFFLOAD_BUNDLER_FILES_FIELDS_H

#include "bundler/files/FileBytes.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"
#include <tuple>

namespace offload {

template <class T> void encodeField(llvm::raw_ostream &Out, const T &Value) {
  if constexpr (std::is_scalar_v<T>) {
    llvm::encodeULEB128(static_cast<uint64_t>(Value), Out);
  } else if constexpr (std::is_same_v<T, std::string>) {
    Out << Value << '\0';
  } else if constexpr (requires { T::parse(Value.text()); }) {
    encodeField(Out, Value.text());
  } else if constexpr (requires { Value.size(); }) {
    encodeField(Out, Value.size());
    for (const auto &Element : Value)
      encodeField(Out, Element);
  } else {
    std::apply([&](const auto &...Each) { (encodeField(Out, Each), ...); },
               fieldsOf(const_cast<T &>(Value)));
  }
}

template <class T>
void decodeField(const llvm::DataExtractor &Data,
                 llvm::DataExtractor::Cursor &At, T &Value) {
  if constexpr (std::is_scalar_v<T>) {
    Value = static_cast<T>(Data.getULEB128(At));
  } else if constexpr (std::is_same_v<T, std::string>) {
    Value = Data.getCStrRef(At);
  } else if constexpr (requires { T::parse(Value.text()); }) {
    Value = T::parse(Data.getCStrRef(At));
  } else if constexpr (requires { Value.size(); }) {
    for (uint64_t Left = Data.getULEB128(At); Left && At; --Left)
      decodeField(Data, At, Value.emplace_back());
  } else {
    std::apply([&](auto &...Each) { (decodeField(Data, At, Each), ...); },
               fieldsOf(Value));
  }
}

template <class T> std::string encodeFields(const T &Value) {
  std::string Bytes;
  llvm::raw_string_ostream Out(Bytes);
  encodeField(Out, Value);
  return Bytes;
}

template <class T> Expected<T> decodeFields(StringRef Bytes) {
  llvm::DataExtractor::Cursor At(0);
  T Value;
  decodeField({Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8}, At, Value);
  if (Error E = At.takeError())
    return E;
  return Value;
}

template <class T> Expected<T> readFields(StringRef Path) {
  FileBytes Files;
  Expected<StringRef> Bytes = Files.read(Path);
  if (!Bytes)
    return Bytes.takeError();
  Expected<T> Value = decodeFields<T>(*Bytes);
  if (!Value)
    return llvm::createFileError(Path, Value.takeError());
  return Value;
}

} // namespace offload

#endif

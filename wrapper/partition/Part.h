// A piece of a device link, or of a compile, that can be optimized and compiled
// by itself.

#ifndef OFFLOAD_WRAPPER_PARTITION_PART_H
#define OFFLOAD_WRAPPER_PARTITION_PART_H

#include "support/LLVM.h"
#include <tuple>

namespace offload {

/// A link's parts get the linkage that LTO gives. Those of a compile keep what
/// the front end gave, so that its passes treat them as they would the whole.
enum class PartOf : uint8_t { Link, Compile };

enum class Role : uint8_t {
  /// The image's one definition of a symbol.
  Exported,
  /// No other part can refer to it.
  Private,
  /// A copy of an exported function. It is optimized as that one is, and only
  /// then made private.
  Copy,
  /// A constant, such as a string literal. The linker makes one of the copies
  /// in all parts.
  Pooled,
  /// The value of an exported constant that another part defines.
  Value,
  /// The type and alignment of a variable that another part defines.
  Declared
};

struct Member {
  /// Its place in its file's summary.
  uint32_t Index = 0;
  Role As = Role::Private;
  /// Whether it must stay even if the part does not use it.
  bool IsKept = false;
  /// Whether it must not be inlined just because the part calls it only once.
  bool HasOtherCallers = false;
  /// Whether any other part has at most a copy of it.
  bool IsOwned = false;
};

struct PartSource {
  uint32_t File = 0;
  /// Whether the part holds the debug information of the file as a whole.
  bool IsHome = false;
  std::vector<Member> Members;
};

struct Part {
  /// Its first kernel, or else its first symbol.
  std::string Name;
  /// Grows with the time that it takes to compile.
  uint64_t Weight = 0;
  std::vector<PartSource> Sources;
};

inline auto fieldsOf(Member &M) {
  return std::tie(M.Index, M.As, M.IsKept, M.HasOtherCallers, M.IsOwned);
}
inline auto fieldsOf(PartSource &S) {
  return std::tie(S.File, S.IsHome, S.Members);
}
inline auto fieldsOf(Part &P) { return std::tie(P.Name, P.Weight, P.Sources); }

} // namespace offload

#endif

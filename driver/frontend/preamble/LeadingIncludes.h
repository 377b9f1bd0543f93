// Finds the directives at the top of a file that a preamble can stand for.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_LEADINGINCLUDES_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_LEADINGINCLUDES_H

#include "support/LLVM.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace offload {

struct LeadingDirective {
  /// Part of the file, from the # to the line's last token.
  StringRef Text;
  /// Where the next line starts.
  size_t End = 0;
  /// Of an #include, what it names with its quotes or brackets, or a macro.
  StringRef Header;
  /// Of a #define or an #undef.
  StringRef Macro;
  /// Whether it is an #include or an #endif that leaves no condition open.
  bool EndsStep = false;

  /// Whether it always includes the file that it spells out.
  bool isPlainInclude() const {
    return EndsStep && (Header.starts_with('"') || Header.starts_with('<'));
  }
};

struct LeadingIncludes {
  /// The macro that a header tests and defines before anything else, or empty.
  StringRef Guard;
  /// Those after a header's guard and its #pragma once.
  std::vector<LeadingDirective> Directives;
};

/// \p Text has a null after its end.
LeadingIncludes leadingIncludes(StringRef Text,
                                const clang::LangOptions &Language,
                                bool IsHeader);

} // namespace offload

#endif

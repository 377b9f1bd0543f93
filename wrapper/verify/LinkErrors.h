// Says in the user's terms why a linker failed. The linker is the judge: only
// the symbols that its messages name are explained.

#ifndef OFFLOAD_WRAPPER_VERIFY_LINKERRORS_H
#define OFFLOAD_WRAPPER_VERIFY_LINKERRORS_H

#include "wrapper/select/Manifest.h"

namespace offload {

/// The problems after these are only counted, and so need no cure.
inline constexpr size_t MostProblems = 20;

/// Undefined and duplicate device symbols.
Expected<Strings> explainDeviceLink(LinkContext &Link,
                                    const LinkManifest &Manifest,
                                    StringRef Messages);

/// Relocatable code from nvcc, objects with one -cuid, and images that push
/// host code and data apart.
Strings explainHostLink(LinkContext &Link, StringRef Messages);

/// nvcc's objects leave a function undefined until nvlink has run on them,
/// which a shared library's link does not mind. This lists those in \p Output.
Strings undefinedNvccSymbols(StringRef Output);

/// Describes the objects that need those \p Symbols.
Strings refuseNvccObjects(LinkContext &Link, StringRef Symbols);

} // namespace offload

#endif

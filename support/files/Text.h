// Edits text, and makes names, counts and lists fit to be shown.

#ifndef OFFLOAD_SUPPORT_FILES_TEXT_H
#define OFFLOAD_SUPPORT_FILES_TEXT_H

#include "support/LLVM.h"
#include <chrono>

namespace offload {

/// For JSON.
std::string toUTF8(StringRef Text);

/// For a terminal, which a name must not steer.
std::string withoutControls(StringRef Text);

std::string replaceAll(StringRef Text, StringRef Old, StringRef New);

/// "1 kernel", "2 kernels"
std::string counted(size_t Count, StringRef Noun);

/// "12 B", "3.4 MiB"
std::string sizeText(uint64_t Bytes);

/// "0.25 s"
std::string secondsText(std::chrono::duration<double> Time);

/// "a, b, c and 2 more"
std::string listSome(ArrayRef<std::string> Items);

} // namespace offload

#endif

// Brings LLVM's vocabulary types into our namespace.

#ifndef OFFLOAD_SUPPORT_LLVM_H
#define OFFLOAD_SUPPORT_LLVM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace offload {

using llvm::ArrayRef;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using llvm::Twine;

using Strings = std::vector<std::string>;

} // namespace offload

#endif

// Reads the command lines of Clang, nvcc and hipcc as one kind of request.

#ifndef OFFLOAD_DRIVER_DIALECTS_DIALECT_H
#define OFFLOAD_DRIVER_DIALECTS_DIALECT_H

#include "driver/options/BuildRequest.h"

namespace offload {

/// Empty if the command only asks something, and has been answered.
using Reading = Expected<std::optional<BuildRequest>>;

/// \p Command starts with the program, whose name says which dialect it is in.
Reading readRequest(ArrayRef<std::string> Command);

// What follows is shared among the dialects.

Reading readNvcc(ArrayRef<std::string> Command);
Reading readHipcc(ArrayRef<std::string> Command);

/// Clang's \p Words, as if they were given to \p Program as a C++ compiler.
Expected<std::unique_ptr<CommandLine>> parseAs(StringRef Program,
                                               ArrayRef<std::string> Words);

/// The architectures of this machine's GPUs. \p Vendor is amdgpu or nvptx.
Strings installedGpus(const CommandLine &Line, StringRef Vendor);
/// \p Text as a shell would split it, without expansions.
Strings wordsOf(StringRef Text);
Strings wordsOfVariable(StringRef Name);
/// Takes one of Clang's options, with its values, off the front of \p Args.
std::pair<unsigned, Strings> takeClangOption(ArrayRef<std::string> &Args);

} // namespace offload

#endif

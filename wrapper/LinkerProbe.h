// Asks the host linker which archive members it takes, by a trial link.

#ifndef OFFLOAD_WRAPPER_LINKERPROBE_H
#define OFFLOAD_WRAPPER_LINKERPROBE_H

#include "wrapper/InputScan.h"

namespace offload {

/// The lazy ones among \p Carriers that the link \p Command takes. The trial's
/// files start with \p Scratch.
Expected<std::vector<const Carrier *>>
probeLinker(Strings Command, ArrayRef<Carrier> Carriers, StringRef Scratch);

} // namespace offload

#endif

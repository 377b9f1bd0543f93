// Carries a compile's findings from one process to another.

#include "driver/frontend/Shortcuts.h"

namespace offload {

std::string Findings::save() const {
  return pack({Files.save(), UsesArchList ? "1" : "", NamesFolder ? "1" : "",
               Dependencies});
}

Findings Findings::load(StringRef Saved) {
  Record Parts{nullptr, unpack(Saved)};
  return {FileFacts(Parts[0]), !Parts[1].empty(), !Parts[2].empty(),
          Parts[3].str()};
}

} // namespace offload

#include "driver/cache/CommandRecord.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

Digest CommandRecord::keyOf(StringRef Driver, ArrayRef<std::string> Command) {
  return digestOfFields("command", FileStamp::of(Driver), Command,
                        currentFolder(), sys::Process::StandardErrHasColors(),
                        sys::Process::StandardErrColumns());
}

bool CommandRecord::replay() const {
  if (!all_of(Facts.Probes, std::mem_fn(&Probe::holds)) ||
      Facts.Files.firstChange() || !all_of(Outputs, [](const Output &Each) {
        return canBeReplaced(Each.Path);
      }))
    return false;
  for (const auto &[Path, Bytes] : Outputs)
    if (errorToBool(replaceFile(Path, Bytes)))
      return false;
  outs() << Out;
  errs() << Err;
  return true;
}

} // namespace offload

#include "test/executor/Settings.h"
#include "test/executor/Report.h"
#include "llvm/ADT/StringExtras.h"
#include <cstdlib>

namespace offload::executor {

static Settings readSettings() {
  Settings Read;
  if (StringRef(std::getenv("CUDA_FORCE_PTX_JIT")) != "1")
    Read.Records = StringRef(std::getenv("OFFLOAD_EXECUTOR_RECORDS"));
  for (StringRef Option :
       llvm::split(StringRef(std::getenv("OFFLOAD_EXECUTOR")), ',')) {
    if (Option == "no-fusion")
      Read.Fuse = false;
    else if (Option == "allow-early-exit")
      Read.AllowEarlyExit = true;
    else if (Option == "allow-unset")
      Read.AllowUnset = true;
    else if (Option == "statistics")
      Read.Statistics = true;
    else if (!Option.empty() &&
             (!Option.starts_with("sm_") ||
              Option.drop_front(3).getAsInteger(10, Read.Capability)))
      refuse("OFFLOAD_EXECUTOR has the unknown option '" + Option + "'");
  }
  return Read;
}

const Settings &settings() {
  // Programs call the runtime from their destructors too.
  static const Settings *const Read = new Settings(readSettings());
  return *Read;
}

} // namespace offload::executor

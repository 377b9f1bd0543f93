// offload-nvcc. It answers from the cache if it can, and otherwise becomes the
// driver, which takes longer to load than such a hit takes.

#include "driver/cache/CommandRecord.h"
#include "driver/cache/Settings.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <unistd.h>

using namespace llvm;
using namespace offload;

/// The driver reports what is wrong with the settings.
static bool answerFromCache(StringRef Driver, ArrayRef<std::string> Command) {
  std::optional<Store> Cache =
      expectedToOptional(usersStore()).value_or(std::nullopt);
  if (!Cache || !expectedToOptional(cacheIsOn()).value_or(false))
    return false;
  auto Record =
      Cache->get<CommandRecord>(CommandRecord::keyOf(Driver, Command));
  if (!Record || !Record->replay())
    return false;
  countStage(*Cache, "command", /*Reused=*/true);
  return true;
}

int main(int Argc, char **Argv) {
  std::string Own = sys::fs::getMainExecutable(Argv[0], nullptr),
              Driver = (sys::path::parent_path(Own) + "/offload-clang").str();
  if (answerFromCache(Driver, Strings(Argv, Argv + Argc)))
    return 0;
  ::execv(Driver.c_str(), Argv);
  std::error_code Problem = errnoAsErrorCode();
  WithColor::error(errs(), sys::path::filename(Argv[0]))
      << "cannot run '" << Driver << "': " << Problem.message() << '\n';
  return 1;
}

#include "driver/toolchain/ToolAnswers.h"
#include "driver/cache/DependencyManifest.h"
#include "driver/cache/Identity.h"
#include "driver/cache/Settings.h"
#include "support/process/Program.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

static std::string askAfresh(ArrayRef<std::string> Command) {
  Captured End = captureFork([&] {
    ::setenv("LC_ALL", "C", /*overwrite=*/1);
    // Clang reads the first three by itself, and the others name a file to
    // write.
    for (const char *Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                             "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES"})
      ::unsetenv(Name);
    return executeTool(Command);
  });
  return End.succeeded() ? End.Err + End.Out : "";
}

std::string askTool(const CommandLine &Line, ArrayRef<std::string> Command,
                    function_ref<bool(StringRef)> Holds) {
  std::optional<Store> Cache;
  // A script's answer may depend on anything.
  if (file_magic Magic;
      Line.Allowed.Cache && expectedToOptional(cacheIsOn()).value_or(false) &&
      !identify_magic(Command.front(), Magic) && Magic != file_magic::unknown)
    if (auto Users = expectedToOptional(usersStore()); Users && *Users)
      Cache.emplace(**Users);
  if (!Cache)
    return askAfresh(Command);

  FileStamp Stamp = FileStamp::of(Command.front());
  Strings Question = Command;
  for (StringRef Name : {"GCC_EXEC_PREFIX", "COMPILER_PATH"})
    Question.push_back(sys::Process::GetEnv(Name).value_or(""));
  Digest Key = digestOfFields("answer", ownIdentity(), Stamp, Question);
  if (std::optional<std::string> Kept = Cache->get<std::string>(Key);
      Kept && (!Holds || Holds(*Kept)))
    return *Kept;
  bool MayKeep = Stamp.isSettled() && Line.Print == PlanFormat::None;
  std::string Answer = askAfresh(Command);
  if (MayKeep && !Answer.empty() && (!Holds || Holds(Answer)))
    Cache->put(Key, Answer);
  return Answer;
}

} // namespace offload

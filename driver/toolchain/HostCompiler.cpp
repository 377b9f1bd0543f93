#include "driver/toolchain/HostCompiler.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/ToolAnswers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace offload {

/// Those that choose the target, the system's headers or the OpenMP runtime.
static Strings choosingOptions(ArrayRef<std::string> Options) {
  Strings Chosen;
  bool IsValue = false;
  for (StringRef Word : Options) {
    bool TakesValue = is_contained(
        {"--sysroot", "-isysroot", "-B", "-target", "-specs"}, Word);
    if (std::exchange(IsValue, TakesValue) || TakesValue ||
        Word == "-fopenmp" ||
        any_of(std::array{"--sysroot=", "-isysroot", "-B", "--target=",
                          "-specs=", "--specs=", "-stdlib=", "-nostdinc",
                          "--gcc-toolchain=", "--gcc-install-dir="},
               [&](StringRef Start) { return Word.starts_with(Start); }))
      Chosen.push_back(Word.str());
  }
  return Chosen;
}

/// The rest of the first line that starts with \p Start.
static StringRef after(StringRef Answer, const Twine &Start) {
  return Answer.split(("\n" + Start).str()).second.split('\n').first;
}

/// A wrapper's answer may follow from its environment, and Clang's from which
/// GCCs are installed.
static bool isLasting(StringRef Answer, StringRef Path) {
  return after(Answer, "COLLECT_GCC=") == Path &&
         none_of(split(Answer, '\n'), [](StringRef Each) {
           return Each.consume_front("ignoring nonexistent directory ") &&
                  sys::fs::exists(Each.trim('"'));
         });
}

/// Both drivers pass a -D of their command line on as two words.
static Strings definitionsIn(StringRef Answer) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  for (StringRef Each : split(Answer, '\n'))
    if (Each.starts_with(" ") && Each.contains("cc1"))
      cl::TokenizeGNUCommandLine(Each, Saver, Words);
  Strings Definitions;
  for (size_t At = 1; At < Words.size(); ++At)
    if (StringRef(Words[At - 1]) == "-D")
      Definitions.emplace_back(Words[At]);
  return Definitions;
}

Expected<HostTraits> askHostCompiler(const CommandLine &Line, StringRef Program,
                                     ArrayRef<std::string> Options) {
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  if (Path && sys::fs::equivalent(*Path, ownProgram("offload-clang")))
    return HostTraits();
  Strings Command = choosingOptions(Options);
  Command.insert(Command.begin(), Path ? *Path : Program.str());
  append_values(Command, "-E", "-dM", "-v", "-x", "c++", "/dev/null");
  std::string Answer = askTool(Line, Command, [&](StringRef Text) {
    return isLasting(Text, Command.front());
  });
  StringRef Listed = StringRef(Answer)
                         .split("#include <...> search starts here:\n")
                         .second.split("End of search list.")
                         .first;
  if (!StringRef(Answer).contains("End of search list."))
    return createStringError("cannot run the host compiler '" + Program +
                             "', or it is neither GCC nor Clang; see what '" +
                             join(Command, " ") + "' says");

  HostTraits Host{.Triple = after(Answer, "Target: ").str(),
                  .IsGcc = after(Answer, "#define __clang__ ").empty(),
                  .Definitions = definitionsIn(Answer)};
  for (StringRef Folder : split(Listed, '\n')) {
    if (!Folder.consume_front(" "))
      continue;
    Host.Headers.push_back(Folder.str());
    if (Host.OwnHeaders.empty() && sys::fs::exists(Folder + "/stdarg.h"))
      Host.OwnHeaders = Folder;
  }
  after(Answer, "#define __cplusplus ").consumeInteger(10, Host.Standard);
  after(Answer, "#define _OPENMP ").consumeInteger(10, Host.OpenMP);
  return Host;
}

} // namespace offload

#include "driver/plan/link/HostDriver.h"

using namespace llvm;

namespace offload {

/// Every linker takes it, and finds nothing there.
static constexpr StringLiteral Mark = "-L/dev/null/offload-clang";

Expected<ClangCommand> linkerCommandFor(Planner &P, const RequestedLink &Link,
                                        ArrayRef<std::string> Objects) {
  Strings Query = P.Line.optionsLike({opt::OPT_target, opt::OPT_driver_mode});
  for (StringRef Word : concat<const std::string>(Link.Driver, Link.Libraries))
    if (is_contained({"-shared", "-r", "-static", "-no-pie", "--coverage",
                      "-coverage", "-fprofile-arcs"},
                     Word) ||
        Word.starts_with("-fuse-ld=") ||
        Word.starts_with("-fprofile-generate") ||
        (Word.size() > 2 && (Word.starts_with("-L") || Word.starts_with("-B"))))
      Query.push_back(Word.str());
  append_values(Query, "-Xlinker", Mark.str(), "-Xlinker", Mark.str(), "-o",
                Link.Output);
  Expected<Commands> Answer = P.ask(Query);
  if (!Answer)
    return Answer.takeError();
  ClangCommand Linker = std::move(Answer->back());
  Strings Words = {"--start-group"};
  append_range(Words, Objects);
  append_range(Words, Link.Libraries);
  // The counters in a CUDA source are Clang's, which GCC's library cannot
  // write.
  for (const std::string &Word : Linker.Command)
    if (Word == "-u__llvm_profile_runtime" ||
        (StringRef(Word).contains("/libclang_rt.profile") &&
         sys::fs::exists(Word)))
      Words.push_back(Word);
  Words.emplace_back("--end-group");
  Linker.Command.insert(startOfInputs(Linker.Command), Words.begin(),
                        Words.end());
  Linker.Work.Inputs = Objects;
  return Linker;
}

Strings::iterator startOfInputs(Strings &LinkerCommand) {
  return std::next(find(LinkerCommand, Mark));
}

Strings::iterator endOfInputs(Strings &LinkerCommand) {
  return std::find(startOfInputs(LinkerCommand), LinkerCommand.end(), Mark);
}

ClangCommand throughDriver(ClangCommand Linker, ArrayRef<std::string> Driver) {
  StringSet<> Objects(from_range, Linker.Work.Inputs);
  Strings Command = Driver;
  for (const std::string &Word :
       make_range(startOfInputs(Linker.Command), endOfInputs(Linker.Command))) {
    // The compiler would read a response file itself, even after -Xlinker.
    if (Word.starts_with("@"))
      Command.push_back("--for-linker=" + Word);
    else if (Objects.contains(Word) ||
             (Word.size() > 2 &&
              (Word.starts_with("-l") || Word.starts_with("-L"))))
      Command.push_back(Word);
    else
      append_values(Command, "-Xlinker", Word);
  }
  append_values(Command, "-o", Linker.Work.Outputs.front());
  Linker.Command = std::move(Command);
  return Linker;
}

} // namespace offload

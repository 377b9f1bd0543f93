#include "driver/dialects/Dialect.h"
#include "driver/dialects/NvccOptions.h"
#include "driver/toolchain/Installation.h"
#include "support/files/Arguments.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

std::string driverPath() {
  return (sys::path::parent_path(ownPath()) + "/offload-clang++").str();
}

std::string installedGpus(StringRef Vendor) {
  Captured Listed =
      runProgram({llvmTool("offload-arch"), "--only=" + Vendor.str()},
                 /*KeepsOutputApart=*/true);
  return StringRef(Listed.Out).trim().str();
}

Strings wordsOf(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

Strings wordsOfVariable(StringRef Name) {
  return wordsOf(sys::Process::GetEnv(Name).value_or(""));
}

std::pair<unsigned, Strings> takeClangOption(ArrayRef<std::string> &Args) {
  constexpr size_t MostWords = 5;
  SmallVector<const char *, 0> Words = pointersTo(Args.take_front(MostWords));
  llvm::opt::InputArgList List(Words.begin(), Words.end());
  unsigned Count = 0;
  std::unique_ptr<llvm::opt::Arg> Option =
      clang::getDriverOptTable().ParseOneArg(
          List, Count, llvm::opt::Visibility(opt::ClangOption));
  Strings Taken = Args.take_front(std::max(Count, 1U)).vec();
  Args = Args.drop_front(Taken.size());
  return {Option ? Option->getOption().getID() : opt::OPT_INVALID, Taken};
}

static Expected<int> runCommand(ArrayRef<std::string> Command) {
  ErrorOr<std::string> Path = sys::findProgramByName(Command.front());
  if (!Path || !canRun(*Path))
    return createStringError("cannot find the program '" + Command.front() +
                             "'");
  std::string Why;
  int Status = sys::ExecuteAndWait(*Path, to_vector_of<StringRef>(Command),
                                   std::nullopt, {}, 0, 0, &Why);
  if (Status < 0)
    return createStringError("'" + Command.front() + "' failed: " + Why);
  return Status;
}

Expected<int>
runTranslation(StringRef Program, const Translation &Work,
               function_ref<Expected<int>(ArrayRef<const char *>)> Drive) {
  for (const std::string &Warning : Work.Warnings)
    WithColor::warning(errs(), Program) << Warning << '\n';
  (outs() << Work.Text).flush();
  ArrayRef<std::string> Temporaries;
  if (!Work.IsDryRun) {
    Temporaries = Work.Temporaries;
    for (const std::string &Path : Work.Stale)
      std::ignore = sys::fs::remove(Path);
  }
  for (const std::string &Path : Temporaries)
    sys::RemoveFileOnSignal(Path);
  scope_exit Remove([&] {
    for (const std::string &Path : Temporaries)
      std::ignore = sys::fs::remove(Path);
  });
  for (const Strings &Command : Work.Commands) {
    if (!Work.Echo.empty()) {
      errs() << Work.Echo;
      for (const std::string &Word : Command)
        sys::printArg(
            errs() << ' ', Word,
            /*Quote=*/StringRef(Word).find_first_of("'`;&|<>()*?#~\t\n") !=
                StringRef::npos);
      errs() << '\n';
    }
    if (Work.IsDryRun)
      continue;
    bool IsAlone = Work.Commands.size() == 1 && Command.front() == driverPath();
    Expected<int> Status =
        IsAlone ? Drive(pointersTo(Command)) : runCommand(Command);
    if (!Status || *Status)
      return Status;
  }
  return 0;
}

void warnOfNvccOptions(const CommandLine &Line) {
  for (const llvm::opt::Arg *Each : Line.ForClang) {
    StringRef Word = Line.Args.getArgString(Each->getIndex());
    const NvccOption *Theirs = nvccOptionNamed(Word.split('=').first);
    if (!Theirs || Theirs->isClangsToo())
      continue;
    raw_ostream &Out = WithColor::warning(errs(), Line.Program)
                       << "'" << Word << "' is an option of nvcc";
    if (!Each->getOption().matches(opt::OPT_UNKNOWN) && Each->getNumValues())
      Out << ", which Clang reads as '" << Each->getSpelling() << ' '
          << Each->getValue() << "'";
    Out << "; offload-nvcc takes nvcc's options\n";
  }
}

} // namespace offload

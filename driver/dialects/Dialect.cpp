#include "driver/dialects/Dialect.h"
#include "bundler/DeviceTarget.h"
#include "driver/dialects/NvccOptions.h"
#include "driver/dialects/Sccache.h"
#include "driver/toolchain/Installation.h"
#include "support/files/Arguments.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

Expected<std::unique_ptr<CommandLine>> parseAs(StringRef Program,
                                               ArrayRef<std::string> Words) {
  Strings All = {Program.str(), "--driver-mode=g++"};
  append_range(All, Words);
  return CommandLine::parse(pointersTo(All));
}

Strings installedGpus(const CommandLine &Line, StringRef Vendor) {
  std::string Usual = llvmTool("offload-arch");
  StringRef Tool =
      Line.Args.getLastArgValue(opt::OPT_offload_arch_tool_EQ, Usual);
  return splitArchitectures(runProgram({Tool.str(), "--only=" + Vendor.str()},
                                       /*KeepsOutputApart=*/true)
                                .Out);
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

static void warnOfNvccOptions(const CommandLine &Line) {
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

Reading readRequest(ArrayRef<std::string> Command) {
  if (Strings Wrapped = unwrapNvccCommand(Command); !Wrapped.empty())
    return readNvcc(Wrapped);
  if (Command.front().ends_with("nvcc"))
    return readNvcc(Command);
  if (Command.front().ends_with("hipcc"))
    return readHipcc(Command);
  BuildRequest Asked;
  if (Error E = CommandLine::parse(pointersTo(Command)).moveInto(Asked.Line))
    return E;
  if (!Asked.Line->NvccPatterns.empty())
    return createStringError("only offload-nvcc takes --offload-use-nvcc");
  warnOfNvccOptions(*Asked.Line);
  return Asked;
}

} // namespace offload

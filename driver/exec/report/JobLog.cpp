#include "driver/exec/report/JobLog.h"
#include "driver/exec/Child.h"
#include "driver/graph/Print.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace offload {

/// In one write, since the drivers of a build share the file.
static std::error_code append(StringRef Path, StringRef Text) {
  std::error_code Code;
  raw_fd_ostream Out(Path, Code, sys::fs::OF_Append);
  if (Code)
    return Code;
  Out.SetUnbuffered();
  Out << Text;
  Code = Out.error();
  Out.clear_error();
  return Code;
}

Error JobLog::check() const {
  if (Commands && !Commands->empty())
    if (std::error_code Code = append(*Commands, ""))
      return createStringError("unable to open CC_PRINT_OPTIONS file: " +
                               Code.message());
  return Error::success();
}

static void logCommand(StringRef Path, const Job &Work) {
  std::string Text = "[Logging clang options]\n";
  raw_string_ostream Out(Text);
  printCommand(Out, Work.command(), /*Quote=*/true);
  if (Path.empty())
    errs() << Text;
  else
    std::ignore = append(Path, Text);
}

static void logUsage(StringRef Path, const Job &Work, const JobResult &Result) {
  Strings Command = Work.command();
  StringRef Program = sys::path::filename(Command.front()),
            Output = Work.Outputs.empty() ? Work.Unit : Work.Outputs.front();
  int64_t User = Result.UserTime.count(),
          Total = User + Result.SystemTime.count();
  uint64_t Kilobytes = Result.Memory >> 10;
  if (Path.empty()) {
    outs() << formatv("{0}: output={1}, total={2:f3} ms, user={3:f3} ms, "
                      "mem={4} Kb\n",
                      Program, Output, static_cast<double>(Total) / 1000,
                      static_cast<double>(User) / 1000, Kilobytes);
    return;
  }
  std::string Line;
  raw_string_ostream Out(Line);
  for (StringRef Field : {Program, Output}) {
    sys::printArg(Out, Field, /*Quote=*/true);
    Out << ',';
  }
  Out << Total << ',' << User << ',' << Kilobytes << '\n';
  std::ignore = append(Path, Line);
}

void JobLog::add(const Job &Work, const JobResult &Result) const {
  if (Commands)
    logCommand(*Commands, Work);
  if (Usage)
    logUsage(*Usage, Work, Result);
}

} // namespace offload

#include "test/executor/Report.h"
#include <cstdio>
#include <cstdlib>
#include <sysexits.h>

namespace offload::executor {

void note(const Twine &Line) {
  std::fflush(stdout);
  std::fputs(("executor: " + Line + "\n").str().c_str(), stderr);
}

[[noreturn]] static void end(const Twine &Line, int Status) {
  note(Line);
  std::_Exit(Status);
}

void fail(const Twine &Why) { end("error: " + Why, EX_SOFTWARE); }

void refuse(const Twine &What) { end("refused: " + What, EX_UNAVAILABLE); }

std::string hex(uint64_t Number) {
  return ("0x" + Twine::utohexstr(Number)).str();
}

} // namespace offload::executor

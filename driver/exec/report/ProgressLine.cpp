#include "driver/exec/report/ProgressLine.h"
#include "driver/graph/Print.h"
#include "support/files/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <unistd.h>

using namespace llvm;
using namespace std::chrono;

namespace offload {

static constexpr StringLiteral EraseLine = "\r\033[K";

/// Under make, several drivers would write over each other's line.
ProgressLine::ProgressLine()
    : Enabled(::tcgetpgrp(STDERR_FILENO) == ::getpgrp() &&
              sys::Process::GetEnv("TERM").value_or("dumb") != "dumb" &&
              !sys::Process::GetEnv("MAKELEVEL")) {}

int ProgressLine::update(const Graph &Plan, const Timeline &Times,
                         function_ref<size_t()> Finished) {
  if (!Enabled)
    return -1;
  auto Age = duration_cast<milliseconds>(Times.age());
  if (std::optional<JobID> Running = Times.oldestRunning();
      Running && Age >= 1s) {
    std::string Text = formatv(
        "[{0}/{1}, {2} s] {3}", Finished(), Plan.nodes().size(),
        duration_cast<seconds>(Age).count(), title(Plan.nodes()[*Running]));
    // Line wrap is off meanwhile, so that one line is all there is to erase.
    errs()
        << (EraseLine + "\033[?7l" + withoutControls(Text) + "\033[?7h").str();
    Shown = true;
  }
  return static_cast<int>((1s - Age % 1s).count());
}

void ProgressLine::erase() {
  if (std::exchange(Shown, false))
    errs() << EraseLine;
}

} // namespace offload

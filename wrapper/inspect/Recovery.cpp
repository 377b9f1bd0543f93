#include "wrapper/inspect/Recovery.h"
#include "support/files/Bitcode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace offload {

static void abandon(void *, const char *Reason, bool) {
  if (CrashRecoveryContext *Guard = CrashRecoveryContext::GetCurrent())
    Guard->HandleExit(1);
  errs() << "LLVM ERROR: " << Reason << '\n';
  ::_exit(2);
}

void enableRecovery() {
  CrashRecoveryContext::Enable();
  install_fatal_error_handler(abandon);
  install_bad_alloc_error_handler(abandon);
  install_out_of_memory_new_handler();
}

/// What counts against RLIMIT_DATA, in bytes.
static uint64_t dataSize() {
  constexpr size_t DataColumn = 5;
  SmallVector<StringRef> Columns;
  auto File = MemoryBuffer::getFileAsStream("/proc/self/statm");
  if (File)
    SplitString((*File)->getBuffer(), Columns);
  uint64_t Pages = 0;
  if (Columns.size() > DataColumn)
    to_integer(Columns[DataColumn], Pages);
  return Pages * sys::Process::getPageSizeEstimate();
}

Error guarded(ArrayRef<StringRef> Inputs, function_ref<Error()> Read) {
  constexpr uint64_t Least = 256 << 20, PerByte = 200;
  rlimit Before{};
  bool Limits =
      any_of(Inputs, isBitcode) && ::getrlimit(RLIMIT_DATA, &Before) == 0;
  if (Limits) {
    uint64_t Most = dataSize() + Least;
    for (StringRef Bytes : Inputs)
      Most += PerByte * Bytes.size();
    rlimit During{std::min<rlim_t>(Before.rlim_cur, Most), Before.rlim_max};
    ::setrlimit(RLIMIT_DATA, &During);
  }
  std::optional<Error> Result;
  CrashRecoveryContext().RunSafely([&] { Result.emplace(Read()); });
  if (Limits)
    ::setrlimit(RLIMIT_DATA, &Before);
  return Result ? std::move(*Result)
                : createStringError("it is too damaged for LLVM to read");
}

} // namespace offload

// libFuzzer's entry to our parsers. The program's name chooses one of them.

#include "bundler/ClangBundle.h"
#include "runtime-glue/HostEntries.h"
#include "support/files/Symbols.h"
#include "wrapper/inspect/Containers.h"
#include "wrapper/inspect/LoadCheck.h"
#include "wrapper/inspect/Prune.h"
#include <cerrno>
#include <csignal>

using namespace llvm;
using namespace offload;

static void fuzzContainers(StringRef Bytes) {
  consumeError(forEachContainer("input", Bytes, [](const Container &Each) {
    for (const FoundImage &Image : Each.Images)
      consumeError(Image.read().takeError());
    return Error::success();
  }));
  consumeError(readTextBundle(Bytes, "#").takeError());
}

static void fuzzImages(StringRef Bytes) {
  consumeError(describeImage(Bytes).takeError());
  consumeError(readKernels(Bytes).takeError());
  if (Bytes.starts_with("\177ELF\2\1"))
    consumeError(readSymbols(Bytes).takeError());
}

static void fuzzEntries(StringRef Bytes) {
  consumeError(checkLoading("input", Bytes, {"sm_80", "gfx90a"}).takeError());
  consumeError(readRegistrationCalls(Bytes).takeError());
}

/// Recovers from LLVM's fatal errors, as the tool does, but leaves the signals
/// with the sanitizers.
static bool recoverFromFatalErrors() {
  struct sigaction Handlers[NSIG] = {};
  for (int Signal = 1; Signal < NSIG; ++Signal)
    ::sigaction(Signal, nullptr, &Handlers[Signal]);
  enableRecovery();
  for (int Signal = 1; Signal < NSIG; ++Signal)
    ::sigaction(Signal, &Handlers[Signal], nullptr);
  return true;
}

static void fuzzPrune(StringRef Bytes) {
  [[maybe_unused]] static const bool Once = recoverFromFatalErrors();
  consumeError(prune("input", Bytes, {"sm_80", "gfx90a"}).takeError());
}

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  StringRef Bytes(Data, Size), Name = program_invocation_short_name;
  // Bitcode's reader is LLVM's, and a thin archive would read other files.
  if (Bytes.contains("BC\xC0\xDE") || Bytes.contains("\xDE\xC0\x17\x0B") ||
      Bytes.starts_with("!<thin>"))
    return -1;
  (Name.ends_with("containers") ? fuzzContainers
   : Name.ends_with("images")   ? fuzzImages
   : Name.ends_with("entries")  ? fuzzEntries
                                : fuzzPrune)(Bytes);
  return 0;
}

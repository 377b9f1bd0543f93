#include "driver/exec/slots/Jobserver.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"
#include <fcntl.h>

using namespace llvm;

namespace offload {

MakeFlags MakeFlags::parse(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);

  MakeFlags Flags;
  for (StringRef Word : Words) {
    unsigned Jobs = 0;
    if (Word == "--") // Variables follow.
      break;
    if (Word.consume_front("--jobserver-auth=") ||
        Word.consume_front("--jobserver-fds="))
      Flags.Jobserver = Word;
    else if (Word.consume_front("-j") && !Word.getAsInteger(10, Jobs) && Jobs)
      Flags.Jobs = Jobs;
  }
  return Flags;
}

std::optional<Jobserver> Jobserver::connect(StringRef Address) {
  std::string Path;
  if (Address.consume_front("fifo:")) {
    Path = Address;
  } else {
    // Opening the pipe anew lets us read without blocking, and leaves the mode
    // of make's own descriptor alone.
    auto [ReadEnd, WriteEnd] = Address.split(',');
    Path = ("/proc/self/fd/" + ReadEnd).str();
    if (ReadEnd == WriteEnd ||
        !sys::fs::equivalent(Path, "/proc/self/fd/" + WriteEnd))
      return std::nullopt;
  }
  if (sys::fs::get_file_type(Path) != sys::fs::file_type::fifo_file)
    return std::nullopt;
  Descriptor Pipe(::open(Path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
  if (!Pipe)
    return std::nullopt;
  return Jobserver(std::move(Pipe));
}

bool Jobserver::tryTake() {
  char Token = 0;
  if (::read(Pipe.get(), &Token, 1) != 1)
    return false;
  Tokens.push_back(Token);
  return true;
}

void Jobserver::keepOnly(size_t Count) {
  for (; Tokens.size() > Count; Tokens.pop_back())
    std::ignore = ::write(Pipe.get(), &Tokens.back(), 1);
}

} // namespace offload

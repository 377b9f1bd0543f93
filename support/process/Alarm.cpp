#include "support/process/Alarm.h"
#include "support/process/SharedPages.h"
#include <fcntl.h>

namespace offload {

Alarm::Alarm() : UsersStream(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
  void *Page = SharedPages::Allocate(sizeof(*Raised), 1);
  Raised = new (Page) std::atomic<bool>(false);
}

Alarm::~Alarm() { SharedPages::Deallocate(Raised, sizeof(*Raised), 1); }

void Alarm::raise(const Twine &Warning) const {
  if (Raised->exchange(true))
    return;
  std::string Line = ("offload-clang: warning: " + Warning + "\n").str();
  std::ignore = ::write(UsersStream.get(), Line.data(), Line.size());
}

} // namespace offload

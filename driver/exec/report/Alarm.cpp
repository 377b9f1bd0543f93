#include "driver/exec/report/Alarm.h"
#include <fcntl.h>
#include <sys/mman.h>

namespace offload {

Alarm::Alarm() : UsersStream(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
  void *Page = ::mmap(nullptr, sizeof(*Raised), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Page == MAP_FAILED)
    llvm::report_bad_alloc_error("cannot map a page");
  Raised = new (Page) std::atomic<bool>(false);
}

Alarm::~Alarm() { ::munmap(Raised, sizeof(*Raised)); }

void Alarm::raise(const Twine &Warning) const {
  if (Raised->exchange(true))
    return;
  std::string Line = ("offload-clang: warning: " + Warning + "\n").str();
  std::ignore = ::write(UsersStream.get(), Line.data(), Line.size());
}

} // namespace offload

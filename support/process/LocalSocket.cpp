#include "support/process/LocalSocket.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

using namespace llvm;

namespace offload {

/// Calls bind or connect.
static bool name(int Socket, StringRef Name,
                 int (*Call)(int, const sockaddr *, socklen_t)) {
  sockaddr_un Address{.sun_family = AF_UNIX};
  if (Name.size() >= sizeof(Address.sun_path))
    return false;
  copy(Name, Address.sun_path + 1);
  return Call(Socket, reinterpret_cast<sockaddr *>(&Address),
              offsetof(sockaddr_un, sun_path) + 1 + Name.size()) == 0;
}

LocalSocket LocalSocket::listen(StringRef Name) {
  LocalSocket Made(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!name(Made.descriptor(), Name, ::bind) ||
      ::listen(Made.descriptor(), SOMAXCONN) != 0)
    return {};
  return Made;
}

LocalSocket LocalSocket::connect(StringRef Name) {
  // It would wait for ever for a listener that has been stopped.
  LocalSocket Made(
      ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!name(Made.descriptor(), Name, ::connect) || !Made.reachesOwnUser())
    return {};
  ::fcntl(Made.descriptor(), F_SETFL, 0);
  return Made;
}

LocalSocket LocalSocket::accept() const {
  LocalSocket Made(::accept4(descriptor(), nullptr, nullptr, SOCK_CLOEXEC));
  return Made.reachesOwnUser() ? std::move(Made) : LocalSocket();
}

bool LocalSocket::reachesOwnUser() const {
  ucred Other{};
  socklen_t Size = sizeof(Other);
  return ::getsockopt(descriptor(), SOL_SOCKET, SO_PEERCRED, &Other, &Size) ==
             0 &&
         Other.uid == ::geteuid();
}

Strings LocalSocket::listening(StringRef Prefix) {
  Strings Names;
  // An accepted socket is listed under its listener's name.
  if (auto Table = MemoryBuffer::getFileAsStream("/proc/net/unix"))
    for (StringRef Row : split((*Table)->getBuffer(), '\n'))
      if (StringRef Name = Row.split(" @").second;
          Name.starts_with(Prefix) && !is_contained(Names, Name))
        Names.emplace_back(Name);
  return Names;
}

bool LocalSocket::await(std::chrono::milliseconds Patience) const {
  pollfd Watched{descriptor(), POLLIN};
  return sys::RetryAfterSignal(-1, ::poll, &Watched, 1,
                               static_cast<int>(Patience.count())) > 0;
}

bool LocalSocket::send(StringRef Message) const {
  uint64_t Size = Message.size();
  for (StringRef Left :
       {StringRef(reinterpret_cast<char *>(&Size), sizeof(Size)), Message}) {
    while (!Left.empty()) {
      ssize_t Sent = sys::RetryAfterSignal(
          -1, ::send, descriptor(), Left.begin(), Left.size(), MSG_NOSIGNAL);
      if (Sent < 0)
        return false;
      Left = Left.drop_front(Sent);
    }
  }
  return true;
}

std::optional<std::string> LocalSocket::receive() const {
  auto Fill = [&](char *Into, size_t Left) {
    while (Left) {
      ssize_t Got = sys::RetryAfterSignal(-1, ::read, descriptor(), Into, Left);
      if (Got <= 0)
        return false;
      Into += Got;
      Left -= Got;
    }
    return true;
  };
  uint64_t Size = 0;
  if (!Fill(reinterpret_cast<char *>(&Size), sizeof(Size)))
    return std::nullopt;
  std::string Message(Size, '\0');
  if (!Fill(Message.data(), Size))
    return std::nullopt;
  return Message;
}

void LocalSocket::exitOnHangup() const {
  // The signal comes with every message too.
  static volatile std::sig_atomic_t Watched;
  Watched = descriptor();
  struct sigaction Action{};
  Action.sa_handler = [](int) {
    int Saved = errno;
    pollfd State{Watched, POLLRDHUP};
    if (::poll(&State, 1, 0) > 0)
      ::_exit(0);
    errno = Saved;
  };
  Action.sa_flags = SA_RESTART;
  ::sigaction(SIGIO, &Action, nullptr);
  ::fcntl(descriptor(), F_SETOWN, ::getpid());
  ::fcntl(descriptor(), F_SETFL, O_ASYNC);
  ::raise(SIGIO);
}

} // namespace offload

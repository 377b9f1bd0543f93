#include "support/process/SignalWatch.h"
#include <initializer_list>
#include <sys/signalfd.h>

namespace offload {

SignalWatch::SignalWatch() {
  sigset_t Watched;
  sigemptyset(&Watched);
  for (int Signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction Action{};
    ::sigaction(Signal, nullptr, &Action);
    if (Action.sa_handler != SIG_IGN) // As under nohup.
      sigaddset(&Watched, Signal);
  }
  ::sigprocmask(SIG_BLOCK, &Watched, &Original);
  Signals = Descriptor(::signalfd(-1, &Watched, SFD_NONBLOCK | SFD_CLOEXEC));
}

SignalWatch::~SignalWatch() {
  if (Held)
    std::raise(Held);
  ::sigprocmask(SIG_SETMASK, &Original, nullptr);
}

bool SignalWatch::interrupted() {
  signalfd_siginfo Info{};
  while (::read(Signals.get(), &Info, sizeof Info) == sizeof Info)
    if (Info.ssi_signo != SIGCHLD)
      Held = static_cast<int>(Info.ssi_signo);
  return Held != 0;
}

} // namespace offload

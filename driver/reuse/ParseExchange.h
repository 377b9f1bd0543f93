// How the compiles of one family hand each other a parse: through a file beside
// the receiver's output, in the temporary folder.

#ifndef OFFLOAD_DRIVER_REUSE_PARSEEXCHANGE_H
#define OFFLOAD_DRIVER_REUSE_PARSEEXCHANGE_H

#include "driver/frontend/Shortcuts.h"
#include "driver/reuse/Reuse.h"

namespace offload {

struct SharedParse {
  /// The architecture that parsed.
  std::string From;
  SharedModule Code;
  /// What its front end printed.
  std::string Messages;
  Findings Found;

  friend auto fieldsOf(SharedParse &P) {
    return std::tie(P.From, P.Code, P.Messages, P.Found);
  }
};

class ParseExchange {
public:
  /// \p Obstacle says why the options rule sharing out, or is empty.
  ParseExchange(const Run &Job, StringRef Obstacle);

  /// The later compiles that may take this one's parse.
  ArrayRef<OtherPass> followers() const { return Followers; }
  /// Of each of those.
  ArrayRef<Digest> preambleOptions() const { return PreambleOptions; }
  bool isWantedBy(size_t Follower) const;
  /// With what this process has printed. If it cannot, it says why, and that
  /// the parse has taken \p Nanoseconds.
  void give(size_t Follower, Attempt<SharedModule> &Code, const Findings &Found,
            int64_t Nanoseconds) const;

  /// Whether an earlier compile may yet give this one a parse.
  bool mayArrive() const { return !Inbox.empty(); }
  bool hasArrived() const;
  /// A parse can be taken once.
  Attempt<SharedParse> take();

private:
  const Run &Job;
  std::vector<OtherPass> Followers;
  std::vector<Digest> PreambleOptions;
  /// The code that each follower is to write.
  Strings Outputs;
  std::string Inbox;
};

/// Those after -cc1.
Strings frontendArguments(const JobCommand &Compile);

} // namespace offload

#endif

// What a job and a preamble's process say to each other.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_PROTOCOL_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_PROTOCOL_H

#include "driver/frontend/preamble/PausedCompile.h"
#include "support/process/LocalSocket.h"

namespace offload {

template <class T> bool sendMessage(const LocalSocket &To, const T &Message) {
  return To.send(encode(Message));
}

/// Empty if the other end has gone.
template <class T> std::optional<T> receiveMessage(const LocalSocket &From) {
  std::optional<std::string> Bytes = From.receive();
  return Bytes ? decode<T>(*Bytes) : std::nullopt;
}

/// How long a preamble that is alive may take to answer a first message.
inline constexpr std::chrono::seconds AnswerTime{5};

/// Of a stop's records: for any source, for those with the same include
/// folders, and for one source alone.
struct StopKeys {
  Digest Common, WithFolders, Own;

  friend auto fieldsOf(StopKeys &K) {
    return std::tie(K.Common, K.WithFolders, K.Own);
  }
};

/// A stop to read as far as.
struct OrderedStop {
  PreambleStep Step;
  StopKeys Keys;
  /// If not, it gets a preamble only if that saves much.
  bool IsWanted = false;

  friend auto fieldsOf(OrderedStop &S) {
    return std::tie(S.Step, S.Keys, S.IsWanted);
  }
};

struct PreambleOrder {
  /// Of the compile that it is for.
  Strings Args;
  std::string Folder;
  Strings OwnFolders;
  std::vector<OrderedStop> Stops;
  /// Where to wait for that compile, if no other could use what has been read.
  std::string SpareAddress;
  /// From PreambleLimits.
  uint64_t Memory = 0;
  int64_t IdleSeconds = 0;

  friend auto fieldsOf(PreambleOrder &O) {
    return std::tie(O.Args, O.Folder, O.OwnFolders, O.Stops, O.SpareAddress,
                    O.Memory, O.IdleSeconds);
  }
};

namespace protocol {

// The first message of a connection. The first two alternatives keep their
// numbers, since one version ends the preambles of another.
struct AskUsage {};
struct Quit {};
struct Compile {
  Strings Args;
  /// The files that other jobs make for it.
  Strings Made;
  std::string Folder;
  Strings Environment;

  friend auto fieldsOf(Compile &C) {
    return std::tie(C.Args, C.Made, C.Folder, C.Environment);
  }
};
/// It gets a Usage that may be out of date.
struct Greet {};
using Opening = std::variant<AskUsage, Quit, Compile, Greet, PreambleOrder>;

/// The answer to an order.
struct Done {};

struct Usage {
  uint64_t Bytes = 0;
  int64_t LastUse = 0;

  friend auto fieldsOf(Usage &U) { return std::tie(U.Bytes, U.LastUse); }
};

// From the copy that compiles. Most stand for a call of CompileObserver.
struct Started {};
struct Await {
  std::string Path;
  friend auto fieldsOf(Await &A) { return std::tie(A.Path); }
};
struct GiveUp {
  std::string Why;
  bool Rejects = false;
  friend auto fieldsOf(GiveUp &G) { return std::tie(G.Why, G.Rejects); }
};
struct Fail {};
struct WantsParse {
  size_t Follower = 0;
  friend auto fieldsOf(WantsParse &W) { return std::tie(W.Follower); }
};
struct Share {
  size_t Follower = 0;
  std::optional<SharedModule> Code;
  std::string MissReason;
  Findings Found;
  friend auto fieldsOf(Share &S) {
    return std::tie(S.Follower, S.Code, S.MissReason, S.Found);
  }
};
struct BeginBackend {};
struct NamesFolder {
  bool HasDebugInfo = false;
  friend auto fieldsOf(NamesFolder &N) { return std::tie(N.HasDebugInfo); }
};
struct RestoreBackend {
  bool IsHeavy = false;
  friend auto fieldsOf(RestoreBackend &R) { return std::tie(R.IsHeavy); }
};
struct Finish {
  std::string Code;
  std::optional<BackendWarnings> Warnings;
  Findings Found;
  friend auto fieldsOf(Finish &F) {
    return std::tie(F.Code, F.Warnings, F.Found);
  }
};
using Call = std::variant<Started, Await, GiveUp, Fail, WantsParse, Share,
                          BeginBackend, NamesFolder, RestoreBackend, Finish>;

struct Report {
  Call What;
  /// All that the compile has printed so far.
  std::string Out, Err;

  friend auto fieldsOf(Report &R) { return std::tie(R.What, R.Out, R.Err); }
};

/// The job's answer to a call that has one.
struct Answer {
  /// If so, the next message is the module as a string, and another answer
  /// follows.
  bool NeedsModule = false;
  bool Yes = false;
  std::optional<BackendWarnings> Warnings;

  friend auto fieldsOf(Answer &A) {
    return std::tie(A.NeedsModule, A.Yes, A.Warnings);
  }
};

} // namespace protocol

} // namespace offload

#endif

// What a job and a preamble's process say to each other. A message is a list of
// fields, of which the first is one of these.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_PROTOCOL_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_PROTOCOL_H

#include "driver/cache/Record.h"
#include "driver/exec/process/LocalSocket.h"

namespace offload {

enum class Verb : char {
  // To the preamble, as the first message of a connection.
  Report,
  Quit,
  Compile,
  // From the copy that compiles. Most stand for a call of CompileObserver. What
  // it has printed so far follows each, as two fields.
  Started,
  AwaitFile,
  GiveUp,
  Fail,
  WantsParse,
  Share,
  NamesFolder,
  RestoreBackend,
  Finish,
  // In either direction.
  Answer
};

inline bool sendMessage(const LocalSocket &To, Verb What,
                        ArrayRef<StringRef> Fields = {}) {
  std::vector<StringRef> All = {{reinterpret_cast<char *>(&What), 1}};
  llvm::append_range(All, Fields);
  return To.send(pack(All));
}

struct Message : Record {
  Verb What;
};

/// Empty if the other end has gone.
inline std::optional<Message> receiveMessage(const LocalSocket &From) {
  std::optional<std::string> Bytes = From.receive();
  if (!Bytes)
    return std::nullopt;
  Message Got{{llvm::MemoryBuffer::getMemBufferCopy(*Bytes)}};
  Got.Fields = unpack(Got.Memory->getBuffer());
  if (Got[0].empty())
    return std::nullopt;
  Got.What = static_cast<Verb>(Got[0].front());
  Got.Fields.erase(Got.Fields.begin());
  return Got;
}

/// How long a preamble that is alive may take to answer a first message.
inline constexpr std::chrono::seconds AnswerTime{5};

} // namespace offload

#endif

#include "driver/reuse/preamble/RemoteObserver.h"
#include "bundler/files/FileBytes.h"
#include "driver/exec/process/Apart.h"
#include "driver/exec/process/Child.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {

static StringRef flag(bool Value) { return Value ? "1" : ""; }

static Strings stringsIn(StringRef Packed) {
  std::vector<StringRef> Fields = unpack(Packed);
  return {Fields.begin(), Fields.end()};
}

RemoteObserver::RemoteObserver()
    : Await([this](StringRef Path) {
        if (is_contained(Made, Path))
          ask(Verb::AwaitFile, Path);
      }) {
  Files = recordingFileSystem(waitingFileSystem(Await), Found.Files, Made);
}

Strings RemoteObserver::connect(LocalSocket From, const Message &Request) {
  Link = std::move(From);
  Link.exitOnHangup();
  Made = stringsIn(Request[1]);
  ::clearenv();
  for (StringRef Each : unpack(Request[3])) {
    auto [Name, Value] = Each.split('=');
    ::setenv(Name.str().c_str(), Value.str().c_str(), /*overwrite=*/0);
  }
  for (int Stream : {STDOUT_FILENO, STDERR_FILENO})
    if (::dup2(memoryFile().get(), Stream) < 0)
      leave(1);
  if (::chdir(Request[2].str().c_str()) != 0)
    giveUp("its folder has gone");
  tell(Verb::Started);
  return stringsIn(Request[0]);
}

void RemoteObserver::tell(Verb What, ArrayRef<StringRef> Fields) const {
  auto [Out, Err] = printedSoFar();
  std::vector<StringRef> All = Fields;
  append_values(All, Out, Err);
  if (!sendMessage(Link, What, All))
    leave(1);
}

const Message &RemoteObserver::ask(Verb What, ArrayRef<StringRef> Fields) {
  tell(What, Fields);
  Reply = receiveMessage(Link);
  if (!Reply)
    leave(1);
  return *Reply;
}

void RemoteObserver::giveUp(const Twine &Why) {
  tell(Verb::GiveUp, {Why.str()});
  leave(0);
}

void RemoteObserver::fail() {
  tell(Verb::Fail);
  leave(0);
}

bool RemoteObserver::wantsParse(size_t Peer) {
  return !ask(Verb::WantsParse, {utostr(Peer)})[0].empty();
}

void RemoteObserver::share(size_t Peer, Expected<std::string> Parse) {
  if (Parse)
    tell(Verb::Share, {utostr(Peer), *Parse, Found.save()});
  else
    tell(Verb::Share, {utostr(Peer), "", toString(Parse.takeError())});
}

/// The job answers with nothing if it needs the text.
bool RemoteObserver::namesFolder(bool HasDebugInfo,
                                 function_ref<std::string()> Print) {
  if (ask(Verb::NamesFolder, flag(HasDebugInfo)).Fields.empty())
    ask(Verb::Answer, {Print()});
  return !(*Reply)[0].empty();
}

std::optional<StringRef>
RemoteObserver::restoreBackend(function_ref<std::string()> Module) {
  if (ask(Verb::RestoreBackend, {}).Fields.empty())
    ask(Verb::Answer, {Module()});
  return (*Reply)[0].empty() ? std::nullopt : std::optional((*Reply)[1]);
}

void RemoteObserver::finish(StringRef Code, std::optional<StringRef> Warnings) {
  tell(Verb::Finish,
       {Code, flag(Warnings.has_value()), Warnings.value_or(""), Found.save()});
  leave(0);
}

namespace {

class Client {
public:
  Client(LocalSocket Link, AwaitFile Await, CompileObserver &Observer)
      : Link(std::move(Link)), Await(Await), Observer(Observer) {}
  [[noreturn]] void run();

private:
  Message next();
  void handle(const Message &Call);
  void answer(ArrayRef<StringRef> Fields = {}) const {
    sendMessage(Link, Verb::Answer, Fields);
  }

  LocalSocket Link;
  AwaitFile Await;
  CompileObserver &Observer;
};

} // namespace

/// This process then has printed what the compiler has.
Message Client::next() {
  std::optional<Message> Call = receiveMessage(Link);
  if (!Call || Call->Fields.size() < 2)
    Observer.giveUp("its process ended");
  discardMessages();
  outs() << Call->Fields.end()[-2];
  errs() << Call->Fields.back();
  return std::move(*Call);
}

void Client::handle(const Message &Call) {
  size_t Peer = 0;
  auto Fetch = [&] {
    answer();
    return next()[0].str();
  };
  switch (Call.What) {
  case Verb::AwaitFile:
    Await(Call[0]);
    return answer();
  case Verb::GiveUp:
    Observer.giveUp(Call[0]);
  case Verb::Fail:
    Observer.fail();
  case Verb::WantsParse:
    return answer(flag(to_integer(Call[0], Peer) && Observer.wantsParse(Peer)));
  case Verb::Share:
    to_integer(Call[0], Peer);
    if (Call[1].empty())
      return Observer.share(Peer, createStringError(Call[2]));
    Observer.Found = Findings::load(Call[2]);
    return Observer.share(Peer, Call[1].str());
  case Verb::NamesFolder:
    return answer(flag(Observer.namesFolder(!Call[0].empty(), Fetch)));
  case Verb::RestoreBackend: {
    std::optional<StringRef> Kept = Observer.restoreBackend(Fetch);
    return answer({flag(Kept.has_value()), Kept.value_or("")});
  }
  case Verb::Finish:
    Observer.Found = Findings::load(Call[3]);
    Observer.finish(Call[0],
                    Call[1].empty() ? std::nullopt : std::optional(Call[2]));
  default:
    return;
  }
}

void Client::run() {
  if (!Link.await(AnswerTime))
    Observer.giveUp("its process does not answer");
  handle(next());
  // The next message comes at the end of the parse.
  while (!Link.await(10ms))
    Observer.poll();
  for (;;)
    handle(next());
}

void compileWithPreamble(StringRef Address, ArrayRef<std::string> Args,
                         ArrayRef<std::string> Made, AwaitFile Await,
                         CompileObserver &Observer) {
  std::vector<StringRef> Variables;
  for (char **Each = environ; *Each; ++Each)
    Variables.emplace_back(*Each);
  LocalSocket Link = LocalSocket::connect(Address);
  if (!Link || !sendMessage(Link, Verb::Compile,
                            {packStrings(Args), packStrings(Made),
                             currentFolder(), pack(Variables)}))
    Observer.giveUp("its process ended");
  Client(std::move(Link), Await, Observer).run();
}

} // namespace offload

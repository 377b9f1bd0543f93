#include "driver/reuse/preamble/RemoteObserver.h"
#include "support/process/Fork.h"

using namespace llvm;

namespace offload {

RemoteObserver::RemoteObserver()
    : Await([this](StringRef Path) {
        if (is_contained(Made, Path))
          ask(protocol::Await{Path.str()});
      }) {
  recordFiles(waitingFileSystem(Await), Made);
}

Strings RemoteObserver::connect(LocalSocket From, protocol::Compile Request) {
  Link = std::move(From);
  Link.exitOnHangup();
  Made = std::move(Request.Made);
  ::clearenv();
  for (StringRef Each : Request.Environment) {
    auto [Name, Value] = Each.split('=');
    ::setenv(Name.str().c_str(), Value.str().c_str(), /*overwrite=*/0);
  }
  if (!printIntoMemory())
    leave(1);
  if (::chdir(Request.Folder.c_str()) != 0)
    giveUp("its folder has gone");
  tell(protocol::Started());
  return std::move(Request.Args);
}

void RemoteObserver::tell(protocol::Call What) const {
  auto [Out, Err] = printedSoFar();
  if (!sendMessage(Link, protocol::Report{std::move(What), Out, Err}))
    leave(1);
}

protocol::Answer RemoteObserver::ask(protocol::Call What,
                                     function_ref<std::string()> Module) const {
  tell(std::move(What));
  std::optional<protocol::Answer> Reply =
      receiveMessage<protocol::Answer>(Link);
  if (Reply && Reply->NeedsModule)
    Reply = sendMessage(Link, Module()) ? receiveMessage<protocol::Answer>(Link)
                                        : std::nullopt;
  if (!Reply)
    leave(1);
  return *Reply;
}

void RemoteObserver::giveUp(const Twine &Why) {
  tell(protocol::GiveUp{Why.str()});
  leave(0);
}

void RemoteObserver::reject(const Twine &Why) {
  tell(protocol::GiveUp{Why.str(), /*Rejects=*/true});
  leave(0);
}

void RemoteObserver::fail() {
  tell(protocol::Fail());
  leave(0);
}

bool RemoteObserver::wantsParse(size_t Follower) {
  return ask(protocol::WantsParse{Follower}).Yes;
}

void RemoteObserver::share(size_t Follower, Attempt<SharedModule> &Code) {
  if (Code)
    tell(protocol::Share{Follower, std::move(*Code), "", Found});
  else
    tell(protocol::Share{Follower, std::nullopt, Code.declined().Why, Found});
}

void RemoteObserver::beginBackend() { tell(protocol::BeginBackend()); }

bool RemoteObserver::namesFolder(bool HasDebugInfo,
                                 function_ref<std::string()> Print) {
  return ask(protocol::NamesFolder{HasDebugInfo}, Print).Yes;
}

std::optional<BackendWarnings>
RemoteObserver::restoreBackend(function_ref<std::string()> Module,
                               bool IsHeavy) {
  return ask(protocol::RestoreBackend{IsHeavy}, Module).Warnings;
}

void RemoteObserver::finish(StringRef Code,
                            const std::optional<BackendWarnings> &Warnings) {
  tell(protocol::Finish{Code.str(), Warnings, Found});
  leave(0);
}

namespace {

class Client {
public:
  Client(LocalSocket Link, AwaitFile Await, CompileObserver &Observer)
      : Link(std::move(Link)), Await(Await), Observer(Observer) {}
  [[noreturn]] void run();

private:
  template <class T> T receive() {
    std::optional<T> Message = receiveMessage<T>(Link);
    if (!Message)
      Observer.giveUp("its process ended");
    return std::move(*Message);
  }
  void handleNext();
  std::string fetchModule() {
    sendMessage(Link, protocol::Answer{.NeedsModule = true});
    return receive<std::string>();
  }

  void handle(protocol::Started &) {}
  void handle(protocol::Await &Call) {
    Await(Call.Path);
    sendMessage(Link, protocol::Answer());
  }
  void handle(protocol::GiveUp &Call) {
    if (Call.Rejects)
      Observer.reject(Call.Why);
    Observer.giveUp(Call.Why);
  }
  void handle(protocol::Fail &) { Observer.fail(); }
  void handle(protocol::WantsParse &Call) {
    sendMessage(Link,
                protocol::Answer{.Yes = Observer.wantsParse(Call.Follower)});
  }
  void handle(protocol::Share &Call) {
    Attempt<SharedModule> Code = decline(Call.MissReason);
    if (Call.Code)
      Code = std::move(*Call.Code);
    Observer.Found = std::move(Call.Found);
    Observer.share(Call.Follower, Code);
  }
  void handle(protocol::BeginBackend &) { Observer.beginBackend(); }
  void handle(protocol::NamesFolder &Call) {
    bool Names = Observer.namesFolder(Call.HasDebugInfo,
                                      [this] { return fetchModule(); });
    sendMessage(Link, protocol::Answer{.Yes = Names});
  }
  void handle(protocol::RestoreBackend &Call) {
    auto Kept =
        Observer.restoreBackend([this] { return fetchModule(); }, Call.IsHeavy);
    sendMessage(Link, protocol::Answer{.Warnings = std::move(Kept)});
  }
  void handle(protocol::Finish &Call) {
    Observer.Found = std::move(Call.Found);
    Observer.finish(Call.Code, Call.Warnings);
  }

  LocalSocket Link;
  AwaitFile Await;
  CompileObserver &Observer;
};

} // namespace

/// This process then has printed what the compiler has.
void Client::handleNext() {
  auto Next = receive<protocol::Report>();
  discardMessages();
  outs() << Next.Out;
  errs() << Next.Err;
  std::visit([this](auto &Call) { handle(Call); }, Next.What);
}

void Client::run() {
  if (!Link.await(AnswerTime))
    Observer.giveUp("its process does not answer");
  handleNext();
  // The next message comes at the end of the parse.
  while (!Link.await(std::chrono::milliseconds(10)))
    Observer.poll();
  for (;;)
    handleNext();
}

void compileWithPreamble(StringRef Address, ArrayRef<std::string> Args,
                         ArrayRef<std::string> Made, AwaitFile Await,
                         CompileObserver &Observer) {
  protocol::Compile Request{Args, Made, currentFolder()};
  for (char **Each = environ; *Each; ++Each)
    Request.Environment.emplace_back(*Each);
  LocalSocket Link = LocalSocket::connect(Address);
  if (!Link || !sendMessage<protocol::Opening>(Link, std::move(Request)))
    Observer.giveUp("its process ended");
  Client(std::move(Link), Await, Observer).run();
}

} // namespace offload

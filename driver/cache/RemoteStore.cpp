#include "driver/cache/RemoteStore.h"
#include "driver/cache/DependencyManifest.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {

static constexpr std::chrono::nanoseconds PauseTime = 1min;
static constexpr long Found = 200, Unauthorized = 401, Forbidden = 403,
                      NotFound = 404;

/// Of a record that any version may write, to learn whether the server works.
/// The number is that of the way in which records are sealed.
static Digest probeKey() { return digestOf("probe 2"); }

/// Whether \p Local has a time under \p Key that is less than a pause ago.
static bool isRecent(const Store &Local, const Digest &Key) {
  std::optional<int64_t> Since = Local.get<int64_t>(Key);
  return Since && std::abs(timeNow() - *Since) < PauseTime.count();
}

RemoteStore::RemoteStore(Options Chosen, Store Local)
    : Given(std::move(Chosen)), Local(std::move(Local)) {
  if (Error E = HttpClient::create(Given.Http).moveInto(Client))
    NoClient = toString(std::move(E));
}

std::string RemoteStore::name() const {
  auto [Scheme, Rest] = StringRef(Given.Url).split("://");
  return (Scheme + "://" + Rest.substr(Rest.rfind('@') + 1)).str();
}

Expected<HttpClient::Response>
RemoteStore::request(const Digest &Key,
                     std::optional<StringRef> Content) const {
  if (!Client)
    return createStringError(NoClient);
  // Servers made for Bazel take only names that look like a SHA-256.
  std::string Name = toHex(SHA256::hash(arrayRefFromStringRef(Key.text())),
                           /*LowerCase=*/true);
  return Client->request(Given.Url + "/" + Name, Content);
}

std::string RemoteStore::answered(long Status) const {
  std::string Text = "it answers with status " + itostr(Status);
  if (Status != Unauthorized && Status != Forbidden)
    return Text;
  return Text + (Given.Http.S3.Region.empty()
                     ? " (see OFFLOAD_CLANG_REMOTE_TOKEN)"
                     : " (see AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY)");
}

/// S3 forbids a missing key to whoever may not list the bucket. That differs
/// from a wrong token in that a record which is there can be read.
bool RemoteStore::admitsUs() const {
  Digest Verdict = digestOfFields("admitted", pauseKey(Both));
  if (isRecent(Local, Verdict))
    return true;
  auto CanRead = [&] {
    auto Answer = expectedToOptional(request(probeKey(), std::nullopt));
    return Answer && Answer->Status == Found;
  };
  if (!CanRead() && (Given.IsReadOnly ||
                     send(probeKey(), seal(probeKey(), "")) || !CanRead()))
    return false;
  Local.put(Verdict, timeNow());
  return true;
}

std::optional<RemoteStore::Failure> RemoteStore::fetch(const Digest &Key,
                                                       Download &Into) const {
  auto Answer = request(Key, std::nullopt);
  if (!Answer)
    return Failure{Both, toString(Answer.takeError())};
  if (Answer->Status == NotFound || (Answer->Status == Forbidden && admitsUs()))
    return std::nullopt;
  if (Answer->Status != Found)
    return Failure{Both, answered(Answer->Status)};
  std::unique_ptr<MemoryBuffer> Content = unsealBytes(Key, Answer->Body);
  if (!Content)
    return Failure{Reads, "it sent a record that fails its checksum"};
  Into = {std::move(Answer->Body), std::move(Content)};
  return std::nullopt;
}

std::optional<RemoteStore::Failure> RemoteStore::send(const Digest &Key,
                                                      StringRef Sealed) const {
  auto Answer = request(Key, Sealed);
  if (!Answer)
    return Failure{Both, toString(Answer.takeError())};
  if (Answer->Status / 100 != 2)
    return Failure{Writes, answered(Answer->Status)};
  return std::nullopt;
}

/// A corrected setting takes effect at once.
Digest RemoteStore::pauseKey(Use What) const {
  const auto &[Token, Certificates, Timeout, S3] = Given.Http;
  return digestOfFields("pause", What, Given.Url, Token, Certificates,
                        Timeout.count(), S3.Region, S3.KeyID, S3.Secret,
                        S3.SessionToken);
}

bool RemoteStore::isPaused(Use What) const {
  return (What != Both && isPaused(Both)) || Paused[What].isRaised() ||
         isRecent(Local, pauseKey(What));
}

void RemoteStore::pause(const Failure &Reason) const {
  Descriptor Lock = Local.lock(pauseKey(Both).text(), 200ms);
  if (isPaused(Reason.Of))
    return;
  Local.put(pauseKey(Reason.Of), timeNow());
  Local.count("shared failures");
  constexpr const char *Left[] = {"read", "written", "used"};
  Paused[Reason.Of].raise("the shared cache at " + name() + " is not " +
                          Left[Reason.Of] + " for a minute: " + Reason.Why);
}

RemoteStore::Download RemoteStore::get(const Digest &Key) const {
  Download Fetched;
  if (isPaused(Reads))
    return Fetched;
  if (std::optional<Failure> Reason = fetch(Key, Fetched))
    pause(*Reason);
  if (Fetched.Content)
    Local.count("downloads");
  return Fetched;
}

void RemoteStore::put(const Digest &Key, StringRef Sealed) const {
  if (Given.IsReadOnly || Sealed.size() > HttpClient::LargestBody ||
      isPaused(Writes))
    return;
  if (std::optional<Failure> Reason = send(Key, Sealed))
    pause(*Reason);
  else
    Local.count("uploads");
}

Error RemoteStore::probe() const {
  Digest Key = probeKey();
  Download Fetched;
  std::optional<Failure> Reason =
      Given.IsReadOnly ? std::nullopt : send(Key, seal(Key, ""));
  if (!Reason)
    Reason = fetch(Key, Fetched);
  if (Reason)
    return createStringError(Reason->Why);
  if (!Given.IsReadOnly && !Fetched.Content)
    return createStringError("it does not keep what it is sent");
  return Error::success();
}

} // namespace offload

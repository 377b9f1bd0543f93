#include "driver/cache/HttpClient.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"
#include <curl/curl.h>
#include <dlfcn.h>
#include <forward_list>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono;

namespace offload {

struct HttpClient::Library {
  void *File = ::dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL);

  /// Becomes whichever function it initializes.
  struct Symbol {
    void *Address;
    template <class Function> operator Function *() const {
      return reinterpret_cast<Function *>(Address);
    }
  };
  Symbol find(const char *Name) const {
    return {File ? ::dlsym(File, Name) : nullptr};
  }
  decltype(&curl_global_init) Start = find("curl_global_init");
  decltype(&curl_easy_init) Open = find("curl_easy_init");
  decltype(&curl_easy_setopt) Set = find("curl_easy_setopt");
  decltype(&curl_easy_perform) Perform = find("curl_easy_perform");
  decltype(&curl_easy_getinfo) Get = find("curl_easy_getinfo");
  decltype(&curl_easy_reset) Reset = find("curl_easy_reset");
  decltype(&curl_easy_strerror) Describe = find("curl_easy_strerror");
  decltype(&curl_easy_cleanup) Close = find("curl_easy_cleanup");

  ~Library() {
    if (Owner == ::getpid())
      Close(Handle);
  }

  /// It keeps its connection, which a copy of the process must leave alone.
  CURL *Handle = nullptr;
  pid_t Owner = 0;
};

namespace {

struct Transfer {
  milliseconds Timeout;
  steady_clock::time_point Start = steady_clock::now();
  /// How many bytes had moved, and when that last changed.
  curl_off_t Moved = 0;
  steady_clock::time_point LastMove = Start;
  std::string Body;
};

} // namespace

static size_t receive(char *Bytes, size_t, size_t Count, void *State) {
  std::string &Body = static_cast<Transfer *>(State)->Body;
  if (Body.size() + Count > HttpClient::LargestBody)
    return 0;
  Body.append(Bytes, Count);
  return Count;
}

/// Ends a transfer that drips, or a download that stands still. What we send
/// counts as moved once the kernel has it, so an upload may only seem to stand.
static int isTooSlow(void *State, curl_off_t, curl_off_t Down, curl_off_t,
                     curl_off_t Up) {
  constexpr curl_off_t BytesPerMillisecond = 256;
  Transfer &Now = *static_cast<Transfer *>(State);
  steady_clock::time_point Time = steady_clock::now();
  if (std::exchange(Now.Moved, Down + Up) != Down + Up)
    Now.LastMove = Time;
  return (Up == 0 && Time - Now.LastMove > Now.Timeout) ||
         Time - Now.Start >
             Now.Timeout + milliseconds(Now.Moved / BytesPerMillisecond);
}

Expected<HttpClient> HttpClient::create(Options Given) {
  auto Curl = std::make_shared<Library>();
  if (!Curl->File || Curl->Start(CURL_GLOBAL_DEFAULT) != CURLE_OK)
    return createStringError(
        "cannot load libcurl.so.4; install it (on Debian, libcurl4)");
  return HttpClient(std::move(Given), std::move(Curl));
}

Expected<HttpClient::Response>
HttpClient::request(const std::string &Url,
                    std::optional<StringRef> Content) const {
  if (std::exchange(Curl->Owner, ::getpid()) != ::getpid())
    Curl->Handle = Curl->Open();
  scope_exit Forget([&] { Curl->Reset(Curl->Handle); });
  auto Set = [&](CURLoption Option, auto Value) {
    Curl->Set(Curl->Handle, Option, Value);
  };
  Transfer State{Given.Timeout};
  Set(CURLOPT_URL, Url.c_str());
  Set(CURLOPT_USERAGENT, "offload-clang");
  Set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(Given.Timeout.count()));
  // It would otherwise wait for a name server that has timed out.
  Set(CURLOPT_QUICK_EXIT, 1L);
  Set(CURLOPT_WRITEFUNCTION, receive);
  Set(CURLOPT_WRITEDATA, &State);
  Set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(LargestBody));
  Set(CURLOPT_NOPROGRESS, 0L);
  Set(CURLOPT_XFERINFOFUNCTION, isTooSlow);
  Set(CURLOPT_XFERINFODATA, &State);
  if (!Given.Token.empty()) {
    Set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    Set(CURLOPT_XOAUTH2_BEARER, Given.Token.c_str());
  }
  if (!Given.Certificates.empty()) {
    Set(CURLOPT_CAINFO, Given.Certificates.c_str());
    Set(CURLOPT_CAPATH, nullptr);
  } else if (char *Folder = nullptr;
             Curl->Get(Curl->Handle, CURLINFO_CAPATH, &Folder) == CURLE_OK &&
             Folder) {
    // The system's certificates are there one by one. Reading the bundle of
    // them all would take each job longer than its downloads.
    Set(CURLOPT_CAINFO, nullptr);
  }
  Strings Headers;
  if (const auto &[Region, KeyID, Secret, Session] = Given.S3;
      !Region.empty()) {
    Set(CURLOPT_AWS_SIGV4, ("aws:amz:" + Region + ":s3").c_str());
    Set(CURLOPT_USERNAME, KeyID.c_str());
    Set(CURLOPT_PASSWORD, Secret.c_str());
    // S3 demands this header, which older versions of libcurl do not add.
    Headers.push_back(
        "x-amz-content-sha256: " +
        toHex(SHA256::hash(arrayRefFromStringRef(Content.value_or(""))),
              /*LowerCase=*/true));
    if (!Session.empty())
      Headers.push_back("x-amz-security-token: " + Session);
  }
  if (Content)
    Headers.emplace_back("Content-Type: application/octet-stream");
  // This removes a header, which libcurl would sign all the same.
  if (Content && Given.S3.Region.empty())
    Headers.emplace_back("Expect:");
  std::forward_list<curl_slist> List;
  for (std::string &Header : reverse(Headers))
    List.push_front({Header.data(), List.empty() ? nullptr : &List.front()});
  if (!List.empty())
    Set(CURLOPT_HTTPHEADER, &List.front());
  if (Content) {
    Set(CURLOPT_CUSTOMREQUEST, "PUT");
    Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(Content->size()));
    Set(CURLOPT_POSTFIELDS, Content->begin());
  }

  CURLcode Code = Curl->Perform(Curl->Handle);
  if (Code == CURLE_ABORTED_BY_CALLBACK || Code == CURLE_OPERATION_TIMEDOUT)
    return createStringError("it is too slow");
  if (Code == CURLE_WRITE_ERROR || Code == CURLE_FILESIZE_EXCEEDED)
    return createStringError("its answer is too large");
  if (Code != CURLE_OK)
    return createStringError(Twine(Curl->Describe(Code)));
  Response Answer{.Body = std::move(State.Body)};
  Curl->Get(Curl->Handle, CURLINFO_RESPONSE_CODE, &Answer.Status);
  return Answer;
}

} // namespace offload

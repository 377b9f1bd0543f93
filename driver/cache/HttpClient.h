// GET and PUT, through libcurl.

#ifndef OFFLOAD_DRIVER_CACHE_HTTPCLIENT_H
#define OFFLOAD_DRIVER_CACHE_HTTPCLIENT_H

#include "support/LLVM.h"
#include <chrono>

namespace offload {

class HttpClient {
public:
  struct Options {
    /// A bearer token, and a file of trusted certificates. Each may be empty.
    std::string Token, Certificates;
    /// For a request, besides the time that its bytes take on a slow line.
    std::chrono::milliseconds Timeout;
    /// If there is a region, requests are signed as S3 wants them.
    struct {
      std::string Region, KeyID, Secret, SessionToken;
    } S3;
  };

  /// Loads the library. With all that it needs in turn, that takes longer than
  /// a cache hit, so the driver is not linked with it.
  static Expected<HttpClient> create(Options Given);

  struct Response {
    long Status = 0;
    std::string Body;
  };
  /// A PUT if there is \p Content, and otherwise a GET. It follows no redirect.
  Expected<Response> request(const std::string &Url,
                             std::optional<StringRef> Content) const;

  static constexpr size_t LargestBody = 512 << 20;

private:
  struct Library;
  HttpClient(Options Given, std::shared_ptr<Library> Curl)
      : Given(std::move(Given)), Curl(std::move(Curl)) {}

  Options Given;
  std::shared_ptr<Library> Curl;
};

} // namespace offload

#endif

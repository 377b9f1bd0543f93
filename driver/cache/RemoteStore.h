// The shared cache: records on an HTTP server. After a failure, every driver
// that uses the same local cache leaves the server alone for a while.

#ifndef OFFLOAD_DRIVER_CACHE_REMOTESTORE_H
#define OFFLOAD_DRIVER_CACHE_REMOTESTORE_H

#include "driver/cache/HttpClient.h"
#include "driver/cache/Store.h"
#include "support/process/Alarm.h"

namespace offload {

class RemoteStore {
public:
  struct Options {
    std::string Url;
    bool IsReadOnly = false;
    HttpClient::Options Http;
  };
  /// \p Local remembers failures, and counts.
  RemoteStore(Options Given, Store Local);

  struct Download {
    std::string Sealed;
    /// Null if there is no such record.
    std::unique_ptr<llvm::MemoryBuffer> Content;
  };
  Download get(const Digest &Key) const;
  void put(const Digest &Key, StringRef Sealed) const;

  /// Reads a record, and writes one if it may, whatever failed before.
  Error probe() const;
  /// The URL without a password.
  std::string name() const;

  const Options Given;

private:
  /// Reads go on after a refused write. Writes go on after a bad record, which
  /// they may replace.
  enum Use : uint8_t { Reads, Writes, Both };
  struct Failure {
    Use Of;
    std::string Why;
  };

  Digest pauseKey(Use What) const;
  /// By itself, or with the other.
  bool isPaused(Use What) const;
  void pause(const Failure &Reason) const;
  Expected<HttpClient::Response>
  request(const Digest &Key, std::optional<StringRef> Content) const;
  std::optional<Failure> fetch(const Digest &Key, Download &Into) const;
  std::string answered(long Status) const;
  bool admitsUs() const;
  std::optional<Failure> send(const Digest &Key, StringRef Sealed) const;

  Store Local;
  /// Empty if the library is missing, and NoClient then says so.
  std::optional<HttpClient> Client;
  std::string NoClient;
  Alarm Paused[Both + 1];
};

} // namespace offload

#endif

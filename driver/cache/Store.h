// The cache's folder: records by key, within a size limit. Whatever goes wrong
// with it is a miss, or a record that is not kept.

#ifndef OFFLOAD_DRIVER_CACHE_STORE_H
#define OFFLOAD_DRIVER_CACHE_STORE_H

#include "driver/cache/Record.h"
#include "driver/exec/Descriptor.h"
#include <chrono>
#include <map>

namespace offload {

class Store {
public:
  Store(std::string Folder, uint64_t Limit)
      : Folder(std::move(Folder)), Limit(Limit) {}

  enum class Form : uint8_t { Compressed, Mappable };

  std::optional<Record> get(const Digest &Key) const;
  /// Returns whether the record was kept.
  bool put(const Digest &Key, ArrayRef<StringRef> Fields,
           Form As = Form::Compressed) const;

  /// Keeps other processes from locking \p Key while the result lives, or
  /// until this one ends. It is empty if that takes longer than \p Patience.
  Descriptor lock(const Digest &Key, std::chrono::milliseconds Patience) const;

  using Counters = std::map<std::string, int64_t>;
  /// Adds to a counter, and returns its new value.
  int64_t count(StringRef Name, int64_t Amount = 1) const;
  Counters counters() const;

  struct Usage {
    uint64_t Records = 0, Bytes = 0;
  };
  Usage usage() const;
  /// Removes the records and the counters, and no other file.
  Error clear() const;

  const std::string Folder;
  const uint64_t Limit;

private:
  struct StoredFile;
  std::string pathOf(const Digest &Key) const;
  std::vector<StoredFile> list() const;
  void evict() const;
};

} // namespace offload

#endif

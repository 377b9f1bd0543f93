// The cache's folder: records by key, within a size limit. Whatever goes wrong
// with it is a miss, or a record that is not kept.

#ifndef OFFLOAD_DRIVER_CACHE_STORE_H
#define OFFLOAD_DRIVER_CACHE_STORE_H

#include "driver/cache/Record.h"
#include "support/process/Descriptor.h"
#include <chrono>
#include <map>

namespace offload {

class RemoteStore;

class Store {
public:
  Store(std::string Folder, uint64_t Limit)
      : Folder(std::move(Folder)), Limit(Limit) {}

  template <class T> std::optional<T> get(const Digest &Key) const {
    return valueIn<T>(read(Key));
  }
  /// Returns whether the record was kept.
  template <class T> bool put(const Digest &Key, const T &Value) const {
    return write(Key, seal(Key, Value));
  }
  /// Where that record is, or would be.
  std::string pathOf(const Digest &Key) const;

  /// The same, for records that other machines can use too.
  template <class T> std::optional<T> getShared(const Digest &Key) const {
    return valueIn<T>(readShared(Key));
  }
  template <class T> void putShared(const Digest &Key, const T &Value) const {
    writeShared(Key, seal(Key, Value));
  }

  /// Keeps other processes from locking \p Name while the result lives, or
  /// until this one ends. It is empty if that takes longer than \p Patience, or
  /// if the holder is suspended.
  Descriptor lock(StringRef Name, std::chrono::milliseconds Patience) const;

  using Counters = std::map<std::string, int64_t>;
  /// Adds to a counter, and returns its new value.
  int64_t count(StringRef Name, int64_t Amount = 1) const;
  /// Adds to several, and returns them all.
  Counters count(const Counters &Amounts) const;
  Counters counters() const;

  /// The journal is a list of entries, of which the oldest are dropped.
  void addToJournal(StringRef Entry) const;
  Strings journal() const;

  struct Usage {
    uint64_t Records = 0, Bytes = 0;
  };
  Usage usage() const;
  /// Removes the records, the counters and the journal, and no other file.
  Error clear() const;

  const std::string Folder;
  const uint64_t Limit;
  /// Null unless there is a shared cache.
  std::shared_ptr<const RemoteStore> Remote;

private:
  struct StoredFile;
  std::unique_ptr<llvm::MemoryBuffer> read(const Digest &Key) const;
  std::unique_ptr<llvm::MemoryBuffer> readShared(const Digest &Key) const;
  bool write(const Digest &Key, StringRef Body) const;
  void writeShared(const Digest &Key, StringRef Body) const;
  std::vector<StoredFile> list() const;
  void evict() const;
};

} // namespace offload

#endif

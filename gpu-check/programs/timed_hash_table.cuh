// Counts keys in a table with open addressing, and then looks them up.

#include "timed.h"

namespace hash_table {

struct Slot {
  // 0 in an empty slot.
  uint32_t key, count;
};

struct Table {
  __device__ Slot &slotFor(uint32_t key, uint32_t probe) const {
    return slots[(scramble(key) + probe) & mask];
  }

  Slot *slots;
  uint32_t mask;
};

__global__ void insert(Table table, const uint32_t *keys, int count) {
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < count;
       at += gridDim.x * blockDim.x)
    for (uint32_t key = keys[at], probe = 0;; probe++) {
      Slot &slot = table.slotFor(key, probe);
      if (uint32_t old = atomicCAS(&slot.key, 0, key); old == 0 || old == key) {
        atomicAdd(&slot.count, 1);
        break;
      }
    }
}

__global__ void lookUp(Table table, const uint32_t *keys, uint32_t *counts,
                       int count) {
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < count;
       at += gridDim.x * blockDim.x) {
    uint32_t key = keys[at], probe = 0;
    while (table.slotFor(key, probe).key != key)
      probe++;
    counts[at] = table.slotFor(key, probe).count;
  }
}

// The count is a power of two. Each key comes four times.
inline void run(int count, int runs) {
  std::vector<uint32_t> values(count);
  for (int at = 0; at < count; at++)
    values[at] = scramble(at % (count / 4) + 1);
  DeviceArray<uint32_t> keys(values), counts(count);
  DeviceArray<Slot> slots(count / 2);
  const Table table = {slots, uint32_t(count / 2 - 1)};
  report("hash-table", runs, [&] {
    slots.clear();
    insert<<<count / 1024, 256>>>(table, keys, count);
    lookUp<<<count / 1024, 256>>>(table, keys, counts, count);
  });
  for (uint32_t got : counts.read())
    EXPECT(got, 4);
}

} // namespace hash_table

#include "test/executor/machine/Memory.h"
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>

using namespace llvm;

namespace offload::executor {

uint64_t Memory::reserve(Allocation::KindType Kind, uint64_t Size,
                         uint64_t Align) {
  uint64_t &Next = Kind == Allocation::Constant   ? NextConstant
                   : Kind == Allocation::Variable ? NextVariable
                   : Kind >= Allocation::Managed  ? NextMapped
                                                  : NextDevice;
  uint64_t Address = alignTo(Next, Align);
  Next = Address + Size + (Kind == Allocation::Constant ? 1 << 12 : 1 << 20);
  return Address;
}

Allocation &Memory::add(const Allocation &New) {
  if (New.OwnsBytes)
    Used += New.Size;
  return Live.insert_or_assign(New.Address, New).first->second;
}

/// Returns null if the host has no memory there.
static void *mapAt(uint64_t Address, uint64_t Size) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto *Wanted = reinterpret_cast<void *>(Address);
  void *Bytes = mmap(Wanted, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  return Bytes == MAP_FAILED ? nullptr : Bytes;
}

Allocation *Memory::allocate(Allocation::KindType Kind, uint64_t Size,
                             uint64_t Align) {
  bool IsMapped = Kind >= Allocation::Managed;
  // cudaMalloc promises 256, and no host has pages above 64 KiB.
  Align = std::max<uint64_t>(Align, IsMapped ? 1 << 16 : 256);
  if (Size > Capacity - Used)
    return nullptr;
  uint64_t Address = reserve(Kind, Size, Align);
  // Neither call takes a size of zero.
  auto *Bytes = static_cast<uint8_t *>(
      IsMapped ? mapAt(Address, Size + 1)
               : std::aligned_alloc(Align, alignTo(Size + 1, Align)));
  if (!Bytes)
    return nullptr;
  std::memset(Bytes, GarbageByte, Size);
  return &add({Kind, Address, Size, Bytes});
}

Allocation &Memory::alias(const Allocation &Constant) {
  return add({Allocation::Variable,
              reserve(Allocation::Variable, Constant.Size, 256), Constant.Size,
              Constant.Bytes, Constant.Name, /*OwnsBytes=*/false});
}

void Memory::registerHost(void *Bytes, uint64_t Size) {
  add({.Kind = Allocation::Registered,
       .Address = reinterpret_cast<uint64_t>(Bytes),
       .Size = Size,
       .Bytes = static_cast<uint8_t *>(Bytes),
       .OwnsBytes = false});
}

void Memory::release(const Allocation &Gone) {
  if (Gone.OwnsBytes) {
    Used -= Gone.Size;
    if (Gone.Kind >= Allocation::Managed)
      munmap(Gone.Bytes, Gone.Size + 1);
    else
      std::free(Gone.Bytes);
  }
  Live.erase(Live.find(Gone.Address));
}

bool Memory::release(uint64_t Address, ArrayRef<Allocation::KindType> Kinds) {
  auto Found = Live.find(Address);
  if (Found == Live.end() || !is_contained(Kinds, Found->second.Kind) ||
      !Found->second.Name.empty())
    return false;
  release(Found->second);
  return true;
}

void Memory::releaseAll() {
  while (!Live.empty())
    release(Live.begin()->second);
}

const Allocation *Memory::before(uint64_t Address) const {
  auto After = Live.upper_bound(Address);
  return After == Live.begin() ? nullptr : &std::prev(After)->second;
}

const Allocation *Memory::find(uint64_t Address) const {
  const Allocation *Found = before(Address);
  return Found && Found->holds(Address, 1) ? Found : nullptr;
}

} // namespace offload::executor

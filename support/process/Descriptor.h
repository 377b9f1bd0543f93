// Owns a file descriptor.

#ifndef OFFLOAD_SUPPORT_PROCESS_DESCRIPTOR_H
#define OFFLOAD_SUPPORT_PROCESS_DESCRIPTOR_H

#include <unistd.h>
#include <utility>

namespace offload {

class Descriptor {
public:
  explicit Descriptor(int Number = -1) : Number(Number) {}
  Descriptor(Descriptor &&Other) noexcept
      : Number(std::exchange(Other.Number, -1)) {}
  Descriptor &operator=(Descriptor &&Other) noexcept {
    std::swap(Number, Other.Number);
    return *this;
  }
  ~Descriptor() {
    if (Number >= 0)
      ::close(Number);
  }

  int get() const { return Number; }
  explicit operator bool() const { return Number >= 0; }

private:
  int Number;
};

} // namespace offload

#endif

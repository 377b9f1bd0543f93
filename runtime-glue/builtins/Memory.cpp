// Memory spaces, the heap, and the rest of the runtime.

#include "Builtins.h"

#define TEST(Name, Space)                                                      \
  bool isIn##Name(const void *) NVVM("isspacep." Space);                       \
  BUILTIN u32 __nv_is##Name##_impl(const void *Address) {                      \
    return isIn##Name(Address);                                                \
  }
TEST(Global, "global")
TEST(Shared, "shared")
TEST(Constant, "const")
TEST(Local, "local")
TEST(ClusterShared, "shared.cluster")

BUILTIN u32 __nv_isGridConstant_impl(const void *Address) {
  u32 Result;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(Result)
      : "l"(Address));
  return Result;
}

#define IN_SPACE(Number) __attribute__((address_space(Number))) void *
#define CONVERT(Space, Number)                                                 \
  BUILTIN size_t __nv_cvta_generic_to_##Space##_impl(void *Address) {          \
    return size_t((IN_SPACE(Number))Address);                                  \
  }                                                                            \
  BUILTIN void *__nv_cvta_##Space##_to_generic_impl(size_t Address) {          \
    return (void *)(IN_SPACE(Number))Address;                                  \
  }
CONVERT(global, 1)
CONVERT(shared, 3)
CONVERT(constant, 4)
CONVERT(local, 5)

BUILTIN u32 __nvvm_get_smem_pointer(void *Address) {
  return __nv_cvta_generic_to_shared_impl(Address);
}

#define COPY(Size, Hint)                                                       \
  BUILTIN void __nv_memcpy_async_shared_global_##Size##_impl(                  \
      void *To, void *From, u32 Given) {                                       \
    asm volatile("cp.async." Hint ".shared.global [%0], [%1], " #Size ", %2;"  \
                 :                                                             \
                 : "r"(__nvvm_get_smem_pointer(To)),                           \
                   "l"(__nv_cvta_generic_to_global_impl(From)), "r"(Given)     \
                 : "memory");                                                  \
  }
COPY(4, "ca")
COPY(8, "ca")
COPY(16, "cg")

/// The property only tunes the cache.
BUILTIN void *__nv_associate_access_property_impl(void *Address, u64) {
  return Address;
}

extern "C" {
void *malloc(size_t);
void free(void *);
void *__cuda_syscall_aligned_malloc(size_t, size_t);
[[noreturn]] void __assertfail(const char *, const char *, u32, const char *,
                               size_t);
}

BUILTIN void *__nv_aligned_device_malloc_impl(size_t Size, size_t Alignment) {
  return __cuda_syscall_aligned_malloc(Size, Alignment);
}

namespace std {
enum class align_val_t : size_t {}; // NOLINT(readability-identifier-naming)
} // namespace std

// Operators cannot be marked inline, and LLVM inlines these by itself.
#define HEAP(New, Delete)                                                      \
  void *operator New(size_t Size) { return malloc(Size); }                     \
  void *operator New(size_t Size, std::align_val_t Alignment) {                \
    return __cuda_syscall_aligned_malloc(Size, size_t(Alignment));             \
  }                                                                            \
  void operator Delete(void *Address) noexcept { free(Address); }              \
  void operator Delete(void *Address, size_t) noexcept { free(Address); }      \
  void operator Delete(void *Address, std::align_val_t) noexcept {             \
    free(Address);                                                             \
  }                                                                            \
  void operator Delete(void *Address, size_t, std::align_val_t) noexcept {     \
    free(Address);                                                             \
  }
HEAP(new, delete)
HEAP(new[], delete[])

BUILTIN void __assert_fail(const char *Text, const char *File, u32 Line,
                           const char *Function) {
  __assertfail(Text, File, Line, Function, sizeof(char));
}
BUILTIN void __trap() { __builtin_trap(); }
BUILTIN void __brkpt() { __builtin_debugtrap(); }

BUILTIN u16 __nv_bswap16_impl(u16 Value) { return __builtin_bswap16(Value); }
BUILTIN u32 __nv_bswap32_impl(u32 Value) { return __builtin_bswap32(Value); }
BUILTIN u64 __nv_bswap64_impl(u64 Value) { return __builtin_bswap64(Value); }

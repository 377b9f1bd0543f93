// The atomic functions. All are relaxed, and the compiler moves no other access
// across one.

#include "Builtins.h"

// With the device's scope, LLVM has them as instructions, and can then work out
// the memory space. It gives these no fence, whatever their order.
#define NATIVE(T, Name, Builtin)                                               \
  BUILTIN T Name(T *Address, T Value) {                                        \
    return Builtin(Address, Value, __ATOMIC_SEQ_CST);                          \
  }
#define IN_SCOPE(T, Name, Text, Register)                                      \
  BUILTIN T Name(T *Address, T Value) {                                        \
    asm volatile("atom" Text " %0, [%1], %2;"                                  \
                 : "=" Register(Value)                                         \
                 : "l"(Address), Register(Value)                               \
                 : "memory");                                                  \
    return Value;                                                              \
  }
#define SCOPED(T, Name, Text, Register)                                        \
  IN_SCOPE(T, Name##_block, ".cta" Text, Register)                             \
  IN_SCOPE(T, Name##_system, ".sys" Text, Register)
#define ATOMIC(T, Name, Builtin, Text, Register)                               \
  NATIVE(T, Name, Builtin) SCOPED(T, Name, Text, Register)

#define ORDERED(T, Prefix, Type, Register)                                     \
  ATOMIC(T, Prefix##AtomicMin, __atomic_fetch_min, ".min" Type, Register)      \
  ATOMIC(T, Prefix##AtomicMax, __atomic_fetch_max, ".max" Type, Register)
#define BITWISE(T, Prefix, Type, Register)                                     \
  ATOMIC(T, Prefix##AtomicAnd, __atomic_fetch_and, ".and" Type, Register)      \
  ATOMIC(T, Prefix##AtomicOr, __atomic_fetch_or, ".or" Type, Register)         \
  ATOMIC(T, Prefix##AtomicXor, __atomic_fetch_xor, ".xor" Type, Register)

ORDERED(int, __i, ".s32", "r")
ORDERED(u32, __u, ".u32", "r")
ORDERED(i64, __ill, ".s64", "l")
ORDERED(u64, __ull, ".u64", "l")
BITWISE(int, __i, ".b32", "r")
BITWISE(u32, __u, ".b32", "r")
BITWISE(i64, __ll, ".b64", "l")
BITWISE(u64, __ull, ".b64", "l")
ATOMIC(int, __iAtomicAdd, __atomic_fetch_add, ".add.s32", "r")
ATOMIC(u32, __uAtomicAdd, __atomic_fetch_add, ".add.u32", "r")
ATOMIC(u64, __ullAtomicAdd, __atomic_fetch_add, ".add.u64", "l")
ATOMIC(float, __fAtomicAdd, __atomic_fetch_add, ".add.f32", "f")
ATOMIC(double, __dAtomicAdd, __atomic_fetch_add, ".add.f64", "d")
ATOMIC(u32, __uAtomicInc, __atomic_fetch_uinc, ".inc.u32", "r")
ATOMIC(u32, __uAtomicDec, __atomic_fetch_udec, ".dec.u32", "r")
ATOMIC(int, __iAtomicExch, __atomic_exchange_n, ".exch.b32", "r")
ATOMIC(u32, __uAtomicExch, __atomic_exchange_n, ".exch.b32", "r")
ATOMIC(u64, __ullAtomicExch, __atomic_exchange_n, ".exch.b64", "l")
SCOPED(float, __fAtomicExch, ".exch.b32", "f")

BUILTIN float __fAtomicExch(float *Address, float Value) {
  return __builtin_bit_cast(float,
                            __uAtomicExch(reinterpret_cast<u32 *>(Address),
                                          __builtin_bit_cast(u32, Value)));
}

// LLVM would put a fence before a compare-and-swap of that order, and give it
// the system's scope.
#define SWAP_IN_SCOPE(T, Name, Text, Register)                                 \
  BUILTIN T Name(T *Address, T Guess, T Value) {                               \
    asm volatile("atom" Text " %0, [%1], %2, %3;"                              \
                 : "=" Register(Value)                                         \
                 : "l"(Address), Register(Guess), Register(Value)              \
                 : "memory");                                                  \
    return Value;                                                              \
  }
#define SWAP(T, Name, Text, Register)                                          \
  SWAP_IN_SCOPE(T, Name, Text, Register)                                       \
  SWAP_IN_SCOPE(T, Name##_block, ".cta" Text, Register)                        \
  SWAP_IN_SCOPE(T, Name##_system, ".sys" Text, Register)

SWAP(u16, __usAtomicCAS, ".cas.b16", "h")
SWAP(int, __iAtomicCAS, ".cas.b32", "r")
SWAP(u32, __uAtomicCAS, ".cas.b32", "r")
SWAP(u64, __ullAtomicCAS, ".cas.b64", "l")

static __int128 load(const void *From) {
  __int128 Value;
  __builtin_memcpy(&Value, From, sizeof(Value));
  return Value;
}

#define WIDE(Suffix, Scope)                                                    \
  BUILTIN void __u128AtomicCAS##Suffix(void *Address, void *Guess, void *New,  \
                                       void *Old) {                            \
    __int128 Value;                                                            \
    asm volatile("atom" Scope ".cas.b128 %0, [%1], %2, %3;"                    \
                 : "=q"(Value)                                                 \
                 : "l"(Address), "q"(load(Guess)), "q"(load(New))              \
                 : "memory");                                                  \
    __builtin_memcpy(Old, &Value, sizeof(Value));                              \
  }                                                                            \
  BUILTIN void __u128AtomicExch##Suffix(void *Address, void *New, void *Old) { \
    __int128 Value;                                                            \
    asm volatile("atom" Scope ".exch.b128 %0, [%1], %2;"                       \
                 : "=q"(Value)                                                 \
                 : "l"(Address), "q"(load(New))                                \
                 : "memory");                                                  \
    __builtin_memcpy(Old, &Value, sizeof(Value));                              \
  }                                                                            \
  BUILTIN float2 __f2AtomicAdd##Suffix(float2 *Address, float2 V) {            \
    asm volatile("atom" Scope ".add.v2.f32 {%0, %1}, [%2], {%0, %1};"          \
                 : "+f"(V.x), "+f"(V.y)                                        \
                 : "l"(Address)                                                \
                 : "memory");                                                  \
    return V;                                                                  \
  }                                                                            \
  BUILTIN float4 __f4AtomicAdd##Suffix(float4 *Address, float4 V) {            \
    asm volatile("atom" Scope                                                  \
                 ".add.v4.f32 {%0, %1, %2, %3}, [%4], {%0, %1, %2, %3};"       \
                 : "+f"(V.x), "+f"(V.y), "+f"(V.z), "+f"(V.w)                  \
                 : "l"(Address)                                                \
                 : "memory");                                                  \
    return V;                                                                  \
  }

WIDE(, "")
WIDE(_block, ".cta")
WIDE(_system, ".sys")

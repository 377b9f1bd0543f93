// The result of trying a shortcut. That a shortcut does not apply is no error:
// the plain path is taken, and --offload-explain gives the reason.

#ifndef OFFLOAD_SUPPORT_ATTEMPT_H
#define OFFLOAD_SUPPORT_ATTEMPT_H

#include "support/LLVM.h"
#include <optional>
#include <variant>

namespace offload {

struct Declined {
  std::string Why;
};

inline Declined decline(const Twine &Why) { return {Why.str()}; }
/// For a fault that the plain path will meet and report by itself.
inline Declined decline(Error Fault) { return {toString(std::move(Fault))}; }

/// The value of an attempt that has nothing else to give, such as a check.
struct Success {};

/// True if it has succeeded.
template <class T = Success> class [[nodiscard]] Attempt {
public:
  Attempt(T Value) : Held(std::move(Value)) {}
  Attempt(Declined Reason) : Held(std::move(Reason)) {}

  explicit operator bool() const { return Held.index() == 0; }
  T &operator*() { return *std::get_if<0>(&Held); }
  T *operator->() { return std::get_if<0>(&Held); }
  /// Only if it holds no value.
  const Declined &declined() const { return *std::get_if<1>(&Held); }

private:
  std::variant<T, Declined> Held;
};

} // namespace offload

#endif

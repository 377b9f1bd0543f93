// Three kernels that call heavy() get their compile split, each into a part of
// its own. The optimizer soon folds it, so a test stays quick.

#pragma once

template <int Depth = 12> __attribute__((device)) unsigned heavy(unsigned x) {
  if constexpr (Depth == 0)
    return x * 3 + 1;
  else
    return heavy<Depth - 1>(heavy<Depth - 1>(x));
}

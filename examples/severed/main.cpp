// Plain C++, compiled and linked by g++.
#include "squares.h"
#include <cstdio>

int main() {
  int sum = sumOfSquares(10);
  std::printf("the first ten squares add up to %d\n", sum);
  return sum == 285 ? 0 : 1;
}

// Reductions, atomics and a nested parallel region, over a function and a
// variable of another file.

#include <stdio.h>

#pragma omp declare target
extern int factor;
long scaled(long x);
#pragma omp end declare target

static int wrong(const char *what, long actual, long expected) {
  if (actual != expected)
    printf("%s is %ld, and should be %ld\n", what, actual, expected);
  return actual != expected;
}

int first(void) {
  long sum = 0, most = 0, count = 0;
  factor = 3;
#pragma omp target update to(factor)
  factor = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 1; i <= 10000; ++i)
    sum += scaled(i);
#pragma omp target parallel for reduction(max : most) map(most)
  for (int i = 0; i < 1000; ++i)
    most = most > scaled(i % 77) ? most : scaled(i % 77);
#pragma omp target teams distribute parallel for map(count)
  for (int i = 0; i < 5000; ++i) {
#pragma omp atomic
    ++count;
  }
  long rows[8] = {0};
#pragma omp target teams distribute
  for (int row = 0; row < 8; ++row) {
    long base = scaled(row), total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < 100; ++i)
      total += base + i;
    rows[row] = total;
  }
  return wrong("the last row", rows[7], 7050) ||
         wrong("the sum", sum, 150015000) || wrong("the maximum", most, 228) ||
         wrong("the count", count, 5000);
}

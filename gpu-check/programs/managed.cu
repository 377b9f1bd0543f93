// The host and a kernel use the same variables, from a constructor too.

#include "check.h"

__managed__ int total = 5;
static __managed__ int cells[4] = {1, 2, 3, 4};

__global__ void add(int *out) { *out = total += cells[2]; }

static struct Early {
  Early() { total *= 2; }
} early;

int main() {
  EXPECT(total, 10);
  cells[2] = 30;
  EXPECT(resultOf(add), 40);
  EXPECT(total, 40);
  EXPECT(cells[3], 4);
}

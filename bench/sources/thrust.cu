// Sorts and reduces with Thrust: a source whose cost is in the headers.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

__global__ void bump(int *first) { *first += 1 /* DEVICE_EDIT */; }

int main() {
  thrust::device_vector<int> values(1000 /* HOST_EDIT */);
  thrust::sequence(values.rbegin(), values.rend());
  thrust::sort(values.begin(), values.end());
  bump<<<1, 1>>>(values.data().get());
  return thrust::reduce(values.begin(), values.end()) != 499500 + values[0];
}

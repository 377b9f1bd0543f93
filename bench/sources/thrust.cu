// Sorts and reduces with Thrust: a source whose cost is in the headers.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

int main() {
  thrust::device_vector<int> values(1000);
  thrust::sequence(values.rbegin(), values.rend());
  thrust::sort(values.begin(), values.end());
  return values[0] != 0 ||
         thrust::reduce(values.begin(), values.end()) != 499500;
}

inline __device__ int tally;
static __device__ short mine;
__device__ int twice(int);
template <class T> __global__ void add(T x) { tally += twice(x); }
static __global__ void clear() { mine = 0; }
void old() {
  writeSymbol(&tally), writeSymbol(&mine);
  add<<<1, 1>>>(1), clear<<<1, 1>>>();
}

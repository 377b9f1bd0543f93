int twice(int);
static int run(void) {
  int result = 0;
#pragma omp target map(from : result)
  result = twice(21);
  return result;
}
int old(void) { return run(); }

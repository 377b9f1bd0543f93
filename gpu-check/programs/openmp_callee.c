#pragma omp declare target
int factor = 1;
long scaled(long x) { return factor * x; }
#pragma omp end declare target

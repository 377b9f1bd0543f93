// Integrates the area of a circle on the device.
#include "curve.h"
#include <omp.h>
#include <stdio.h>

int main(void) {
  const int steps = 100000;
  double area = 0;
  int onHost = 1;
  radius = 2;
#pragma omp target update to(radius)
#pragma omp target teams distribute parallel for reduction(+ : area)
  for (int i = 0; i < steps; ++i)
    area += 4 * circle((i + 0.5) * radius / steps) * radius / steps;
#pragma omp target map(from : onHost)
  onHost = omp_is_initial_device();

  printf("area %.4f, computed on the %s\n", area, onHost ? "host" : "device");
  return onHost || area < 12.566 || area > 12.567;
}

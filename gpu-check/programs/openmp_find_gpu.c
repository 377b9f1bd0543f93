// Fails unless a target region runs on a device.

#include <omp.h>
#include <stdio.h>

int main(void) {
  int onHost = 1;
#pragma omp target map(from : onHost)
  onHost = omp_is_initial_device();
  puts(onHost ? "libomptarget finds no GPU" : "libomptarget's first device");
  return onHost;
}

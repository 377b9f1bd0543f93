// Device code that curve.c defines and main.c calls.
#pragma once

#pragma omp declare target
extern double radius;

double circle(double x);
#pragma omp end declare target

#include "curve.h"
#include <math.h>

double radius = 1;

double circle(double x) { return sqrt(radius * radius - x * x); }

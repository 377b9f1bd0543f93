// Clang names an OpenMP target region after its file, function and line, and
// makes it weak. Two objects can have different code under one such name, and
// both linkers would keep the first without a word. Our compiles give each
// source its own names. This does so afterwards for other objects.

#ifndef OFFLOAD_WRAPPER_INPUTS_REGIONNAMES_H
#define OFFLOAD_WRAPPER_INPUTS_REGIONNAMES_H

#include "wrapper/inputs/InputScan.h"

namespace offload {

/// Renames the regions, and the pointers to static `link` variables, whose
/// names an earlier object has too.
Error separateRegions(ScannedInputs &Inputs);

} // namespace offload

#endif

// A severed object has a weak alias for each of its kernels and variables. A
// linker takes the first weak definition, so a later object's copy of a
// template would give way to that alias, and two images would register one host
// address. This finds the definitions that have to be made strong against that.

#ifndef OFFLOAD_WRAPPER_INPUTS_SEVEREDNAMESAKES_H
#define OFFLOAD_WRAPPER_INPUTS_SEVEREDNAMESAKES_H

#include "wrapper/inputs/InputScan.h"

namespace offload {

/// Fills in the fat objects' SeveredNamesakes.
void findSeveredNamesakes(ScannedInputs &Inputs);

} // namespace offload

#endif

// Spares the trial link where every linker has to choose the same members.

#ifndef OFFLOAD_WRAPPER_SELECT_OBVIOUSMEMBERS_H
#define OFFLOAD_WRAPPER_SELECT_OBVIOUSMEMBERS_H

#include "wrapper/inputs/InputScan.h"

namespace offload {

/// The indexes of the \p Objects that the link takes, if that can be proved: a
/// member is either the only source of a symbol that a taken file before it
/// needs, or defines nothing that any file which might be taken refers to.
std::optional<std::vector<size_t>> obviousMembers(const LinkLine &Line,
                                                  ArrayRef<InputObject> Objects,
                                                  ArrayRef<OtherInput> Others);

} // namespace offload

#endif

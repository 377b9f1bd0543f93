// The graph as a shell script, as JSON and as a Graphviz picture.

#ifndef OFFLOAD_DRIVER_GRAPH_PRINT_H
#define OFFLOAD_DRIVER_GRAPH_PRINT_H

#include "driver/graph/Graph.h"

namespace offload {

/// One line in Clang's form. \p Quote is true for -### and false for -v.
void printCommand(llvm::raw_ostream &Out, ArrayRef<std::string> Command,
                  bool Quote);

/// Starts each line of nvcc's --dryrun and -v.
inline constexpr llvm::StringLiteral NvccPrompt = "#$";

void printScript(llvm::raw_ostream &Out, const Graph &Plan,
                 StringRef Prompt = "");
void printJson(llvm::raw_ostream &Out, const Graph &Plan);
void printDot(llvm::raw_ostream &Out, const Graph &Plan);

/// "compile sm_80: k.cu"
std::string title(const JobOutline &Work);

} // namespace offload

#endif

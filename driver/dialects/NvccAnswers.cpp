#include "driver/dialects/NvccAnswers.h"
#include "driver/graph/Print.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

void printNvccHelp(raw_ostream &Out) {
  Out << "USAGE: offload-nvcc [options] file...\n\nTakes nvcc's options, and "
         "builds with offload-clang. The options that start with\n--offload- "
         "work too.\n\n";
  for (const NvccOption &Each : nvccOptions())
    Out << formatv("--{0} (-{1}){2}\n", Each.Long, Each.Short,
                   Each.Is == NvccOption::NoEffect ? ": no effect"
                   : Each.Is == NvccOption::Refused
                       ? ": not supported: " + Each.Text.str()
                       : "");
}

/// CMake knows nvcc by the end of the first line. Scripts take the version from
/// the fourth, and Meson takes all that follows the last V.
void printNvccVersion(raw_ostream &Out, StringRef Release) {
  Out << "offload-nvcc, in place of nvcc: NVIDIA (R) Cuda compiler driver\n"
         "Part of offload-clang " OFFLOAD_VERSION ", and not made by NVIDIA\n"
         "Built on Clang " CLANG_VERSION_STRING ", and using this toolkit:\n"
      << Release;
}

void printArchitectures(raw_ostream &Out, const NvccLine &Line,
                        ArrayRef<std::string> Known) {
  const char *Form = !Line.has("arch-ls")   ? "sm_{0}\n"
                     : !Line.has("code-ls") ? "compute_{0}\n"
                                            : "arch=compute_{0},code=sm_{0}\n";
  for (const std::string &Each : Known)
    if (isDigit(Each.back()))
      Out << formatv(Form, Each);
}

/// CMake finds the toolkit by these, and its link by the last command that has
/// LIBRARIES in it. sccache needs PATH.
void printNvccVariables(raw_ostream &Out, const NvccFlags &Flags) {
  auto Variable = [&](StringRef Name) -> raw_ostream & {
    return Out << NvccPrompt << ' ' << Name << '=';
  };
  const CudaSdk &Cuda = Flags.Cuda;
  Variable("TOP") << sys::path::parent_path(Cuda.BinDir) << '\n';
  Variable("NVVMIR_LIBRARY_DIR") << Cuda.Path << "/nvvm/libdevice\n";
  Variable("PATH") << sys::Process::GetEnv("PATH").value_or("") << '\n';
  Strings Headers = Flags.toolkitHeaders();
  auto System = find(Headers, "-isystem");
  printCommand(Variable("INCLUDES"), Strings(Headers.begin(), System), true);
  if (System != Headers.end())
    printCommand(Variable("SYSTEM_INCLUDES"), Strings(System, Headers.end()),
                 true);
  printCommand(Variable("LIBRARIES"), Flags.toolkitLibraries(), true);
  // It takes its default architectures from the options of nvcc's cicc.
  Variable("ARCHITECTURES");
  std::string Listed = Flags.Archs.listed();
  for (StringRef Number : split(Listed, ','))
    Out << " -arch compute_" << Number.drop_back();
  Out << '\n';
}

} // namespace offload

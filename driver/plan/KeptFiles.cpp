// nvcc's --keep. Unlike -save-temps, it changes no job, and only moves the
// files that both compilers have to where nvcc leaves them.

#include "driver/plan/Planner.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

void keepIntermediates(Planner &P, StringRef Source, Commands &Passes) {
  if (!P.Line.Nvcc || !P.Line.Nvcc->KeepFolder)
    return;
  const CudaCodes &Codes = P.Line.Codes;
  std::string Pass;
  for (ClangCommand &Each : Passes) {
    bool MakesPtx = Each.onDevice() && Each.has("-S");
    if (MakesPtx)
      Pass = Each.Work.Target.Arch;
    if (Each.Work.Outputs.empty() || !P.Files.holds(Each.Work.Outputs.front()))
      continue;
    // A name says only as much as it takes to tell the files apart.
    std::string Name = sys::path::stem(Source).str();
    if (Each.runs("fatbinary")) {
      Name += ".fatbin";
    } else if (MakesPtx || Each.runs("ptxas")) {
      if (Codes.passes() != Strings{Pass})
        Name += ".compute_" + StringRef(Pass).split('_').second.str();
      if (!MakesPtx && is_contained(Codes.passes(), Pass) &&
          Codes.of(Pass).size() > 1)
        Name += "." + Each.Work.Target.Arch;
      Name += MakesPtx ? ".ptx" : ".cubin";
    } else {
      continue;
    }
    SmallString<128> Path(*P.Line.Nvcc->KeepFolder);
    sys::path::append(Path, Name);
    renameFile(Passes, std::string(Each.Work.Outputs.front()),
               Path.str().str());
  }
}

} // namespace offload

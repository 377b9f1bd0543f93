// Clang assembles the PTX of a pass for that pass's own architecture. With
// --offload-gencode, it is assembled for others too, or for none.

#include "driver/plan/Planner.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

static ClangCommand assembleFor(Planner &P, ClangCommand Ptxas,
                                const std::string &Arch, bool KeepsOutput) {
  *Ptxas.valueOf("--gpu-name") = Ptxas.Work.Target.Arch = Arch;
  if (!KeepsOutput)
    Ptxas.Work.Outputs = {*Ptxas.valueOf("--output-file") =
                              P.Files.temporary(sys::path::stem(Ptxas.Source) +
                                                "-" + Arch + ".cubin")};
  return Ptxas;
}

/// Puts an image for each of \p Codes in place of those for \p Arch. \p Code is
/// its PTX or bitcode, and \p Cubins has the file for each GPU, if any.
static void replaceImages(ClangCommand &Container, StringRef Arch,
                          ArrayRef<std::string> Codes, const std::string &Code,
                          const StringMap<std::string> &Cubins) {
  erase_if(Container.Work.Inputs, [&](const std::string &Path) {
    return Path == Code || Path == Cubins.lookup(Arch);
  });
  erase_if(Container.Command, [&](StringRef Arg) {
    return Arg.starts_with("--image") &&
           (Arg.contains((",sm=" + Arch.split('_').second + ",").str()) ||
            Arg.contains((",arch=" + Arch + ",").str()));
  });
  for (StringRef Each : Codes) {
    auto [Form, Number] = Each.split('_');
    std::string Path = Cubins.contains(Each) ? Cubins.lookup(Each) : Code;
    Container.Work.Inputs.push_back(Path);
    Container.Command.push_back(
        Container.Work.Kind == JobKind::Package
            ? ("--image=file=" + Path + ",triple=" + NvidiaTriple +
               ",arch=" + Each + ",kind=cuda")
                  .str()
            : (Twine("--image3=kind=") + (Form == "sm" ? "elf" : "ptx") +
               ",sm=" + Number + ",file=" + Path)
                  .str());
  }
}

static void planCodes(Planner &P, Commands &Passes, const std::string &Arch) {
  auto IsFor = [&](JobKind Kind) {
    return [&, Kind](const ClangCommand &Each) {
      return Each.Work.Kind == Kind && Each.Work.Target.isNVPTX() &&
             Each.Work.Target.Arch == Arch &&
             Each.OffloadKinds == object::OFK_Cuda;
    };
  };
  auto Pass = find_if(reverse(Passes), IsFor(JobKind::Compile));
  auto Ptxas = find_if(Passes, IsFor(JobKind::Assemble));
  auto Container = find_if(Passes, [](const ClangCommand &Each) {
    return Each.runs("fatbinary") || Each.Work.Kind == JobKind::Package;
  });
  Strings Gpus = P.Line.Codes.gpusOf(Arch);
  if (Container == Passes.end() && Ptxas != Passes.end() && Gpus.size() == 1)
    *Ptxas = assembleFor(P, *Ptxas, Gpus.front(), /*KeepsOutput=*/true);
  if (Container == Passes.end() || Pass == Passes.rend())
    return;

  // The link checks relocatable code as machine code, and adds the PTX.
  Strings Codes = Container->Work.Kind == JobKind::Package
                      ? P.Line.Codes.linkedOf(Arch)
                      : P.Line.Codes.of(Arch);
  Commands Assemblers;
  StringMap<std::string> Cubins;
  if (Ptxas != Passes.end()) {
    Cubins[Arch] = Ptxas->Work.Outputs.front();
    for (const std::string &Each : Codes)
      if (StringRef(Each).starts_with("sm_"))
        Cubins[Each] =
            Assemblers.emplace_back(assembleFor(P, *Ptxas, Each, Each == Arch))
                .Work.Outputs.front();
  }
  replaceImages(*Container, Arch, Codes, Pass->Work.Outputs.front(), Cubins);
  if (Ptxas != Passes.end())
    Passes.insert(Passes.erase(Ptxas), Assemblers.begin(), Assemblers.end());
}

void planGencode(Planner &P, Commands &Passes) {
  for (const std::string &Arch : P.Line.Codes.passes())
    planCodes(P, Passes, Arch);
}

} // namespace offload

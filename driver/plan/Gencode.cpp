// Clang assembles the PTX of a pass for that pass's own architecture. With
// --offload-gencode, it is assembled for others too, or for none, and a pass
// may be for a family or make bitcode.

#include "driver/plan/Planner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

static bool isFor(const ClangCommand &Each, StringRef Arch) {
  return Each.Work.Target.Arch == Arch &&
         Each.OffloadKinds == object::OFK_Cuda && !Each.runs("fatbinary");
}

static Commands::iterator containerIn(Commands &Passes) {
  return find_if(Passes, [](const ClangCommand &Each) {
    return Each.runs("fatbinary") || Each.Work.Kind == JobKind::Package;
  });
}

void renameFile(MutableArrayRef<ClangCommand> Passes, const std::string &Old,
                const std::string &New) {
  for (ClangCommand &Each : Passes)
    for (std::string &Word :
         concat<std::string>(Each.Command, Each.Work.Inputs, Each.Work.Outputs))
      if (Word == Old || Word.ends_with("=" + Old))
        Word.replace(Word.size() - Old.size(), Old.size(), New);
}

/// The commands for \p Arch, with \p Tag in the names of the files they write.
static Commands copyOf(Planner &P, const Commands &Passes, StringRef Arch,
                       StringRef Tag) {
  Commands Copies;
  copy_if(Passes, std::back_inserter(Copies),
          [&](const ClangCommand &Each) { return isFor(Each, Arch); });
  for (const ClangCommand &Each : Copies) {
    for (const std::string &Path : Strings(Each.Work.Outputs)) {
      std::string Name = Path;
      Name.insert(Name.size() - sys::path::extension(Path).size(), Tag);
      if (Path != "-")
        renameFile(Copies, Path,
                   P.Files.holds(Path)
                       ? P.Files.temporary(sys::path::filename(Name))
                       : Name);
    }
  }
  return Copies;
}

/// Clang's front end takes the pass for that of the family's first GPU, and the
/// backend goes by the feature.
static void addFamilyPass(Planner &P, Commands &Passes,
                          const std::string &Family) {
  std::string First = withoutFamily(Family);
  auto IsFirsts = [&](const ClangCommand &Each) { return isFor(Each, First); };
  auto From = find_if(Passes, IsFirsts);
  if (From != Passes.end() && is_contained(P.Line.Codes.passes(), First)) {
    Commands Copies = copyOf(P, Passes, First, "f");
    From = Passes.insert(find_if(reverse(Passes), IsFirsts).base(),
                         Copies.begin(), Copies.end());
  }
  for (ClangCommand &Each :
       make_filter_range(make_range(From, Passes.end()), IsFirsts)) {
    Each.Work.Target.Arch = Family;
    if (Each.Work.Kind == JobKind::Compile)
      Each.Command.insert(find(Each.Command, "-target-cpu"),
                          {"-target-feature", "+" + Family});
  }
}

static ClangCommand assembleFor(Planner &P, ClangCommand Ptxas,
                                const std::string &Arch, bool KeepsOutput) {
  *Ptxas.valueOf("--gpu-name") = Ptxas.Work.Target.Arch = Arch;
  if (!KeepsOutput)
    Ptxas.Work.Outputs = {*Ptxas.valueOf("--output-file") =
                              P.Files.temporary(sys::path::stem(Ptxas.Source) +
                                                "-" + Arch + ".cubin")};
  return Ptxas;
}

static void dropImages(ClangCommand &Container, StringRef Arch) {
  erase_if(Container.Command, [&](StringRef Arg) {
    return Arg.starts_with("--image") &&
           (Arg.contains((",sm=" + Arch.split('_').second + ",").str()) ||
            Arg.contains((",arch=" + Arch + ",").str()));
  });
  erase_if(Container.Work.Inputs, [&](const std::string &Path) {
    return none_of(Container.Command,
                   [&](StringRef Arg) { return Arg.contains(Path); });
  });
}

void addImage(ClangCommand &Container, StringRef Code,
              const std::string &Path) {
  auto [Form, Number] = Code.split('_');
  Container.Work.Inputs.push_back(Path);
  Container.Command.push_back(
      Container.Work.Kind == JobKind::Package
          ? ("--image=file=" + Path +
             ",triple=" + TargetRules::ofKind(object::OFK_Cuda).Traits.Triple +
             ",arch=sm_" + Number + ",kind=cuda")
                .str()
          : (Twine("--image3=kind=") + (Form == "sm" ? "elf" : "ptx") +
             ",sm=" + Number + ",file=" + Path)
                .str());
}

/// Puts the bitcode of \p Arch into \p Package, which the host pass embeds
/// beside the fat binary. NVIDIA's tools pass over it there.
static Commands bitcodeFor(Planner &P, const Commands &Passes, StringRef Arch,
                           ClangCommand &Package) {
  Commands Copies = copyOf(P, Passes, Arch, "-lto");
  erase_if(Copies, [](const ClangCommand &Each) {
    return Each.Work.Kind != JobKind::Compile;
  });
  ClangCommand &Last = Copies.back();
  Last.Command.insert(Last.Command.erase(find(Last.Command, "-S")),
                      {"-emit-llvm-bc", "-flto=full", "-flto-unit"});
  Last.WritesBitcode = true;
  addImage(Package, Arch, *Last.valueOf("-o"));
  return Copies;
}

/// What takes the place of the commands for \p Arch.
static Commands planCodes(Planner &P, const Commands &Passes,
                          const std::string &Arch, ClangCommand &Container,
                          ClangCommand &Package) {
  Commands Own, Planned;
  copy_if(Passes, std::back_inserter(Own),
          [&](const ClangCommand &Each) { return isFor(Each, Arch); });
  if (Own.empty())
    return Own;
  std::optional<ClangCommand> Ptxas;
  if (Own.back().Work.Kind == JobKind::Assemble) {
    Ptxas = Own.back();
    Own.pop_back();
  }
  // The link checks packaged code as machine code, and adds the PTX.
  Strings Codes = Container.Work.Kind == JobKind::Package
                      ? P.Line.Codes.linkedOf(Arch)
                      : P.Line.Codes.of(Arch);
  for (const std::string &Code : Codes) {
    if (Code.starts_with("lto_") && Ptxas) {
      append_range(Planned, bitcodeFor(P, Passes, Arch, Package));
    } else if (Code.starts_with("sm_") && Ptxas) {
      Own.push_back(assembleFor(P, *Ptxas, Code, Code == Arch));
      addImage(Container, Code, Own.back().Work.Outputs.front());
    } else {
      addImage(Container, Code,
               Ptxas ? Ptxas->Work.Inputs.front()
                     : Own.back().Work.Outputs.front());
    }
  }
  if (Codes.size() > 1 || Planned.empty())
    Planned.insert(Planned.begin(), Own.begin(), Own.end());
  return Planned;
}

/// A later GPU's driver assembles embedded PTX with these.
static void recordAssemblerOptions(const CommandLine &Line,
                                   const Commands &Passes,
                                   ClangCommand &Container) {
  auto Ptxas = find_if(
      Passes, [](const ClangCommand &Each) { return Each.runs("ptxas"); });
  if (Ptxas == Passes.end() || !Container.runs("fatbinary"))
    return;
  Strings Options = Line.Args.getAllArgValues(opt::OPT_Xcuda_ptxas);
  if (Line.Nvcc && Line.relocatable())
    Options.emplace_back("--compile-only");
  if (Line.Nvcc && Ptxas->has("-g"))
    append_values(Options, "-g", "--dont-merge-basicblocks", "--return-at-end");
  else if (Line.Nvcc && Ptxas->has("-lineinfo"))
    Options.emplace_back("--generate-line-info");
  if (!Options.empty())
    Container.Command.push_back("--cmdline=" + join(Options, " "));
}

void planGencode(Planner &P, Commands &Passes) {
  const CudaCodes &Codes = P.Line.Codes;
  for (const std::string &Arch : Codes.passes())
    if (Arch != withoutFamily(Arch))
      addFamilyPass(P, Passes, Arch);
  if (containerIn(Passes) == Passes.end()) {
    for (const std::string &Arch : Codes.passes())
      for (ClangCommand &Each : Passes)
        if (isFor(Each, Arch) && Each.runs("ptxas") &&
            Codes.linkedOf(Arch).size() == 1)
          Each = assembleFor(P, Each, Codes.linkedOf(Arch).front(),
                             /*KeepsOutput=*/true);
    return;
  }

  Commands Rest(containerIn(Passes), Passes.end());
  Passes.erase(containerIn(Passes), Passes.end());
  ClangCommand &Container = Rest.front();
  recordAssemblerOptions(P.Line, Passes, Container);
  for (const std::string &Arch : Codes.passes())
    dropImages(Container, withoutFamily(Arch));
  ClangCommand Package{.Work = {.Kind = JobKind::Package},
                       .Command = {"llvm-offload-binary"}};
  Commands Planned;
  copy_if(Passes, std::back_inserter(Planned), [&](const ClangCommand &Each) {
    return none_of(Codes.passes(),
                   [&](StringRef Arch) { return isFor(Each, Arch); });
  });
  for (const std::string &Arch : Codes.passes())
    append_range(Planned, planCodes(P, Passes, Arch, Container, Package));
  if (!Package.Work.Inputs.empty()) {
    std::string Path =
        P.Files.temporary(sys::path::stem(Container.Source) + ".package");
    Package.Work.Outputs = {Path};
    Planned.push_back(std::move(Package));
    for (ClangCommand &Host : Rest)
      if (auto At = find(Host.Command, "-fcuda-include-gpubinary");
          At != Host.Command.end())
        Host.Command.insert(At, "-fembed-offload-object=" + Path);
  }
  append_range(Planned, Rest);
  Passes = std::move(Planned);
}

} // namespace offload

// Plans the inputs that a request lists: CUDA sources as Clang's passes, other
// sources as jobs of another compiler, and device code as jobs of NVIDIA's
// tools.

#include "bundler/CudaFatBinary.h"
#include "driver/plan/Planner.h"
#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/VendorTools.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

namespace {

class InputPlanner {
public:
  InputPlanner(Planner &P, const BuildRequest &Asked,
               const RequestedInput &Input, std::string Output)
      : P(P), Asked(Asked), Input(Input), Output(std::move(Output)) {}

  Error run();

private:
  Error planCuda();
  void planForeign(ArrayRef<std::string> Compiler, StringRef Language);
  ClangCommand assemble(const std::string &Gpu, const std::string &Cubin) const;
  Error planFatBinary(const std::string &Path);
  Error noteFatBinary();
  Error planCarrier(const std::string &FatBinary);
  std::string temporary(const Twine &Suffix) const {
    return P.Files.temporary(sys::path::stem(Input.Path) + Suffix);
  }

  Planner &P;
  const BuildRequest &Asked;
  const RequestedInput &Input;
  std::string Output;
};

} // namespace

Error InputPlanner::planCuda() {
  Expected<Strings> Args = clangArguments(P.Line, P.Installed);
  if (!Args)
    return Args.takeError();
  if (!Input.DependencyFile.empty()) {
    append_range(*Args, Asked.DependencyOptions);
    append_values(*Args, "-MF", Input.DependencyFile, "-MT",
                  Input.DependencyTarget);
  }
  append_values(*Args, "-x", "cuda", Input.Path, "-o",
                Output.empty() ? "-" : Output);
  auto Clang =
      ClangDriver::create(P.Line.Program, *Args, ClangDriver::Purpose::User);
  if (!Clang)
    return Clang.takeError();
  return planSource(P, Input.Path, P.Files.adopt(**Clang));
}

/// GCC, Clang and nvcc agree on the options that this adds.
void InputPlanner::planForeign(ArrayRef<std::string> Compiler,
                               StringRef Language) {
  Job Work{{.Kind = JobKind::ForeignCompile,
            .Unit = Input.Path,
            .Inputs = {Input.Path}},
           {.Args = {Compiler.begin(), Compiler.end()},
            .TakesResponseFile = !Input.GoesToNvcc}};
  auto AddOutput = [&](StringRef Flag, const std::string &Path) {
    if (Path.empty() || (Path == "-" && Asked.Goal <= SourceGoal::Preprocessed))
      return;
    append_values(Work.Args, Flag, Argument::output("", Path));
    // The dependency file is published first.
    Work.Outputs.insert(Work.Outputs.begin(), Path);
  };
  static constexpr StringLiteral Goals[] = {"",       "-E",      "-ptx",
                                            "-cubin", "-fatbin", "-c"};
  if (Input.GoesToNvcc && !Asked.NvccPhase.empty())
    Work.Args.emplace_back(Asked.NvccPhase);
  else if (Asked.Goal != SourceGoal::Dependencies)
    Work.Args.emplace_back(Goals[static_cast<size_t>(Asked.Goal)]);
  append_values(Work.Args, "-x", Language,
                Argument::input("", Input.Path, FileType::Source));
  AddOutput("-o", Output);
  if (!Input.DependencyFile.empty()) {
    append_range(Work.Args, Asked.DependencyOptions);
    append_values(Work.Args, "-MT", Input.DependencyTarget);
    AddOutput("-MF", Input.DependencyFile);
  }
  P.add(std::move(Work));
}

ClangCommand InputPlanner::assemble(const std::string &Gpu,
                                    const std::string &Cubin) const {
  ClangCommand Ptxas{
      .Work = {.Kind = JobKind::Assemble,
               .Unit = Input.Path,
               .Arch = Gpu,
               .Target = DeviceTarget::native(object::OFK_Cuda, Gpu),
               .Inputs = {Input.Path},
               .Outputs = {Cubin}},
      .Command = {cudaTool(P.Installed.cuda(), "ptxas"), "-m64", "--gpu-name",
                  Gpu, "--output-file", Cubin, Input.Path}};
  append_range(Ptxas.Command,
               P.Line.Args.getAllArgValues(opt::OPT_Xcuda_ptxas));
  if (P.Line.relocatable() || Asked.Goal == SourceGoal::Object)
    Ptxas.Command.emplace_back("-c");
  return Ptxas;
}

Error InputPlanner::planFatBinary(const std::string &Path) {
  ClangCommand Container{
      .Work = {.Kind = JobKind::Bundle,
               .Unit = Input.Path,
               .Target = DeviceTarget::native(object::OFK_Cuda),
               .Outputs = {Path}},
      .Command = {cudaTool(P.Installed.cuda(), "fatbinary"), "-64", "--create",
                  Path}};
  append_range(Container.Command,
               P.Line.Args.getAllArgValues(opt::OPT_Xcuda_fatbinary));
  for (const std::string &Pass : P.Line.Codes.passes()) {
    for (const std::string &Code : P.Line.Codes.of(Pass)) {
      bool IsMachineCode = Code.starts_with("sm_");
      std::string Image = Input.Path;
      if (Input.Kind == InputKind::Ptx && IsMachineCode) {
        Image = temporary("-" + Code + ".cubin");
        P.add(toJob(assemble(Code, Image)));
      }
      if (IsMachineCode ||
          (Input.Kind == InputKind::Ptx && Code.starts_with("compute_")))
        addImage(Container, Code, Image);
    }
  }
  if (Container.Work.Inputs.empty())
    return createStringError(
        "'" + Input.Path + "' needs a real architecture, such as -arch=sm_80");
  if (Strings Options = P.Line.Args.getAllArgValues(opt::OPT_Xcuda_ptxas);
      !Options.empty())
    Container.Command.push_back("--cmdline=" + join(Options, " "));
  noteRelocatableImages(P, Container);
  return addVendorTool(P, Container);
}

Error InputPlanner::noteFatBinary() {
  FileBytes Memory;
  Expected<StringRef> Bytes = Memory.read(Input.Path);
  if (!Bytes)
    return Bytes.takeError();
  Expected<std::vector<FatBinaryEntry>> Entries = consumeFatBinary(*Bytes);
  if (!Entries)
    return createFileError(Input.Path, Entries.takeError());
  for (const FatBinaryEntry &Each : *Entries)
    P.Code[Input.Path].addInNvccFormat(Each.Arch);
  return Error::success();
}

/// A host pass over nothing makes an object that holds and registers the code.
Error InputPlanner::planCarrier(const std::string &FatBinary) {
  Strings Query = P.Line.optionsLike({opt::OPT_target});
  append_values(Query, "-c", "-fPIC", "-fgpu-rdc", "--no-offload-new-driver",
                "--offload-host-only", "-nogpuinc", "-nogpulib", "-Xclang",
                "-fcuda-include-gpubinary", "-Xclang", FatBinary, "-x", "cuda",
                "/dev/null", "-o", Output);
  Expected<Commands> Passes = P.ask(Query);
  return Passes ? planSource(P, Input.Path, std::move(*Passes))
                : Passes.takeError();
}

Error InputPlanner::run() {
  bool IsCuda = Input.Kind == InputKind::Cuda;
  if (IsCuda && !Input.GoesToNvcc)
    return planCuda();
  if (IsCuda) {
    planForeign(Asked.Nvcc, "cu");
    if (P.Line.relocatable())
      for (const std::string &Pass : P.Line.Codes.passes())
        for (const std::string &Code : P.Line.Codes.of(Pass))
          P.Code[Input.Path].addInNvccFormat(Code);
    return Error::success();
  }
  if (Input.Kind == InputKind::Cxx) {
    planForeign(Asked.CxxCompiler, "c++");
    return Error::success();
  }
  if (Input.Kind < InputKind::Cuda) {
    // The compiler knows by the suffix whether to preprocess assembly.
    planForeign(Asked.CCompiler, Input.Kind == InputKind::C ? "c" : "none");
    return Error::success();
  }
  if (Asked.Goal == SourceGoal::Cubin)
    return addVendorTool(P, assemble(P.Line.Archs.front(), Output));
  if (Asked.Goal == SourceGoal::FatBinary)
    return planFatBinary(Output);
  bool IsWhole = Input.Kind == InputKind::FatBinary;
  std::string FatBinary = IsWhole ? Input.Path : temporary(".fatbin");
  if (Error E = IsWhole ? noteFatBinary() : planFatBinary(FatBinary))
    return E;
  return planCarrier(FatBinary);
}

Expected<Strings> planRequestedInputs(Planner &P, const BuildRequest &Asked) {
  Strings Objects;
  for (const RequestedInput &Input : Asked.Inputs) {
    if (Input.Kind == InputKind::Linkable) {
      Objects.push_back(Input.Path);
      continue;
    }
    std::string Output = Input.Output;
    if (Output.empty() && Asked.Goal == SourceGoal::Object)
      Output = P.Files.temporary(sys::path::stem(Input.Path).ltrim('-') + ".o");
    if (Error E = InputPlanner(P, Asked, Input, Output).run())
      return E;
    Objects.push_back(Output);
  }
  return Objects;
}

} // namespace offload

#include "driver/plan/link/FatBinary.h"
#include "bundler/ClangBundle.h"
#include "driver/plan/link/Conditions.h"
#include "driver/toolchain/VendorTools.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

void addCompression(Job &Bundle, const CommandLine &Line) {
  if (!Line.compresses())
    return;
  Bundle.Command.emplace_back("--compress");
  if (StringRef Level =
          Line.Args.getLastArgValue(opt::OPT_offload_compression_level_EQ);
      !Level.empty())
    Bundle.Command.push_back(("--level=" + Level).str());
}

static Job cudaFatBinary(Planner &P, ArrayRef<LinkedImage> Images,
                         StringRef Output) {
  Job Work{.Kind = JobKind::Bundle,
           .Command = {cudaTool(P.Installed.cuda(), "fatbinary"), "-64",
                       "--create", Output.str()},
           .Outputs = {Output.str()}};
  if (P.Line.compresses())
    Work.Command.emplace_back(CompressFatBinary);
  append_range(Work.Command,
               P.Line.Args.getAllArgValues(opt::OPT_Xcuda_fatbinary));
  for (const auto &[Target, Path, Conditions] : Images) {
    addConditions(Work, Conditions);
    Work.Command.push_back(
        "--image3=kind=elf,sm=" + Target.Arch.substr(StringRef("sm_").size()) +
        ",file=" + quoteForNvidia(Path));
  }
  return Work;
}

static Job hipFatBinary(Planner &P, ArrayRef<LinkedImage> Images,
                        StringRef Output) {
  Job Work = stepJob(JobKind::Bundle, "bundle", "", Output);
  addCompression(Work, P.Line);
  append_values(Work.Command, "--align=" + utostr(CodeObjectAlignment),
                ("--entry=" + FatBinaryHostID + ",/dev/null").str());
  for (const auto &[Target, Path, Conditions] : Images) {
    addConditions(Work, Conditions);
    Work.Command.push_back("--entry=" + codeObjectID(Target) + "," + Path);
  }
  return Work;
}

void planFatBinary(Planner &P, StringRef Unit, ArrayRef<LinkedImage> Images,
                   StringRef Output) {
  Job Work = Images.front().Target.Kind == object::OFK_Cuda
                 ? cudaFatBinary(P, Images, Output)
                 : hipFatBinary(P, Images, Output);
  Work.Unit = Unit;
  bool Always = false;
  for (const LinkedImage &Image : Images) {
    Work.Inputs.push_back(Image.Path);
    Always |= Image.Conditions.empty();
  }
  P.Jobs.add(applyConditions(std::move(Work), Always));
}

} // namespace offload

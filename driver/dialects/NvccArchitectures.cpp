#include "driver/dialects/NvccArchitectures.h"
#include "driver/dialects/Dialect.h"
#include "driver/toolchain/VendorTools.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace offload {

static SmallVector<StringRef> namesIn(StringRef List) {
  SmallVector<StringRef> Names;
  SplitString(List, Names, ",[]\"'\\ ");
  return Names;
}

/// \p Code in another form, as compute_80 for sm_80.
static std::string as(StringRef Form, StringRef Code) {
  return (Form + "_" + Code.split('_').second).str();
}

void NvccArchitectures::add(StringRef Virtual, ArrayRef<StringRef> Codes) {
  Strings &All = Table[Virtual.str()];
  for (StringRef Code : Codes) {
    HasLto |= Code.starts_with("lto_");
    if (!is_contained(All, Code))
      All.push_back(Code.str());
  }
}

Error NvccArchitectures::addGencode(StringRef Text) {
  StringRef Key, Virtual;
  SmallVector<StringRef> Codes;
  bool IsValid = true;
  for (StringRef Word : namesIn(Text)) {
    if (Word.contains('='))
      std::tie(Key, Word) = Word.split('=');
    IsValid &= Key == "code" || (Key == "arch" && Virtual.empty());
    if (Key == "arch")
      Virtual = Word;
    else if (!Word.empty())
      Codes.push_back(Word);
  }
  if (!IsValid || !Virtual.starts_with("compute_") || Codes.empty())
    return createStringError(
        "invalid value '" + Text +
        "' of '-gencode'; write it as arch=compute_80,code=sm_80");
  add(Virtual, Codes);
  return Error::success();
}

void NvccArchitectures::addAll(ArrayRef<std::string> Known, bool OnlyMajor) {
  std::string Newest;
  for (const std::string &Each : Known) {
    if (Each.ends_with("0"))
      Newest = "compute_" + Each;
    if (OnlyMajor ? Each.ends_with("0") || Each == Known.front()
                  : isDigit(Each.back()))
      add("compute_" + Each, {"sm_" + Each});
  }
  add(Newest, {Newest});
}

Error NvccArchitectures::addArch(StringRef Arch, ArrayRef<StringRef> Codes,
                                 bool AsksForLto, SourceGoal Goal) {
  auto [Form, Number] = Arch.split('_');
  std::string Virtual = as("compute", Arch);
  if (!is_contained({"sm", "compute", "lto"}, Form) || Number.empty())
    return createStringError("'" + Arch +
                             "' is not a value of '-arch', which takes sm_80, "
                             "compute_80, all, all-major or native");
  if (!Codes.empty() && Form != "compute")
    return createStringError(
        "with '-code', '-arch' must name a virtual architecture, such as " +
        Virtual);
  if (!Codes.empty() || Form == "lto") {
    add(Virtual, Codes.empty() ? ArrayRef(Arch) : Codes);
    return Error::success();
  }
  if (Form == "sm" || AsksForLto)
    add(Virtual, {AsksForLto ? as("lto", Arch) : Arch.str()});
  if (Form != "sm" || Goal != SourceGoal::Cubin)
    add(Virtual, {Virtual});
  // Code with a suffix runs on few GPUs, so nvcc adds the plain kind of PTX.
  if (StringRef Plain = StringRef(Virtual).drop_back();
      !isDigit(Number.back()) && Goal != SourceGoal::Ptx &&
      Goal != SourceGoal::Cubin)
    add(Plain, {Plain});
  return Error::success();
}

Error NvccArchitectures::check(ArrayRef<std::string> Known,
                               const CudaSdk &Cuda) const {
  std::set<std::string> Gpus;
  for (const auto &[Virtual, Codes] : Table) {
    for (StringRef Name : concat<const std::string>(ArrayRef(Virtual), Codes))
      if (!is_contained(Known, Name.split('_').second))
        return createStringError("CUDA " + Cuda.Release.getAsString() + " in " +
                                 Cuda.Path + " does not support " + Name +
                                 "; --list-gpu-code says what it does");
    for (StringRef Code : Codes)
      if (Code.starts_with("sm_"))
        Gpus.insert(Virtual.ends_with("f") && isDigit(Code.back())
                        ? Code.str() + "f"
                        : Code.str());
  }
  for (const std::string &Gpu : Gpus)
    if (Gpus.contains(Gpu + "f"))
      return createStringError("the code for " + Gpu +
                               " is asked for both with its family's features "
                               "and without them");
  return Error::success();
}

/// Leaves just what a file of device code can hold.
Error NvccArchitectures::narrowTo(SourceGoal Goal) {
  // NVIDIA's linking library takes PTX as well as its own IR.
  if (Goal == SourceGoal::FatBinary)
    for (auto &[Virtual, Codes] : Table)
      replace(Codes, as("lto", Virtual), Virtual);
  if (Goal != SourceGoal::Ptx && Goal != SourceGoal::Cubin)
    return Error::success();
  StringRef Name = Goal == SourceGoal::Ptx ? "-ptx" : "-cubin";
  if (HasLto)
    return createStringError("'" + Name + "' cannot be given with '-dlto'");
  if (Table.empty())
    return Error::success();
  auto &[Virtual, Codes] = *Table.begin();
  if (Goal == SourceGoal::Ptx)
    Codes = {Virtual};
  if (Table.size() > 1 || Codes.size() > 1)
    return createStringError("'" + Name +
                             "' makes one file, so it takes one architecture");
  if (Goal == SourceGoal::Cubin && Codes.front() == Virtual)
    return createStringError("'-cubin' needs a real architecture, such as " +
                             as("sm", Virtual));
  return Error::success();
}

Expected<NvccArchitectures> NvccArchitectures::read(const NvccLine &Line,
                                                    const CommandLine &Own,
                                                    const CudaSdk &Cuda,
                                                    SourceGoal Goal,
                                                    Strings &Warnings) {
  NvccArchitectures Archs;
  Expected<Strings> Known = listCudaArchitectures(Own, Cuda);
  if (!Known)
    return Known.takeError();
  bool AsksForLto = Line.has("dlto") || Line.has("lto");
  for (const std::string &Each : Line.all("gencode"))
    if (Error E = Archs.addGencode(Each))
      return E;
  std::string Arch = Line.last("arch"), Codes = join(Line.all("code"), ",");
  if (!Codes.empty() && !StringRef(Arch).starts_with("compute_"))
    return createStringError("'-code' needs '-arch' with a virtual "
                             "architecture, such as compute_80");
  if (Arch == "all" || Arch == "all-major") {
    Archs.addAll(*Known, Arch != "all");
  } else if (Arch == "native") {
    Strings Gpus = installedGpus(Own, "nvptx");
    if (Gpus.empty())
      Warnings.emplace_back("'-arch=native' finds no GPU, so it has no effect");
    for (const std::string &Gpu : Gpus)
      Archs.add(as("compute", Gpu), {Gpu});
  } else if (!Arch.empty()) {
    if (Error E = Archs.addArch(Arch, namesIn(Codes), AsksForLto, Goal))
      return E;
  }
  for (const std::string &Pass : Own.Codes.passes())
    for (const std::string &Code : Own.Codes.of(Pass))
      Archs.add(as("compute", Pass), {Code});
  for (const std::string &Gpu : Own.Archs)
    if (Own.Codes.passes().empty())
      Archs.add(as("compute", Gpu), {Gpu});
  Archs.IsDefault = Archs.Table.empty();
  if (Archs.IsDefault)
    if (Error E = Archs.addArch(Cuda.Version >= 13000 ? "sm_75" : "sm_52", {},
                                AsksForLto, Goal))
      return E;
  // Where no code says lto_, -dlto turns the machine code into that.
  if (AsksForLto && !Archs.HasLto)
    for (auto &[Virtual, All] : Archs.Table)
      if (any_of(All, [](StringRef Code) { return Code.starts_with("sm_"); }))
        Archs.add(Virtual, {as("lto", Virtual)});
  if (Error E = Archs.check(*Known, Cuda))
    return E;
  if (Error E = Archs.narrowTo(Goal))
    return E;
  return Archs;
}

bool NvccArchitectures::isVirtual() const {
  return all_of(make_second_range(Table), [](const Strings &Codes) {
    return all_of(Codes,
                  [](StringRef Code) { return Code.starts_with("compute_"); });
  });
}

Strings NvccArchitectures::flags() const {
  Strings Flags;
  for (const auto &[Virtual, Codes] : Table)
    Flags.push_back("--offload-gencode=" + Virtual + ":" + join(Codes, ","));
  return Flags;
}

std::string NvccArchitectures::listed() const {
  std::set<unsigned> Numbers;
  for (StringRef Virtual : make_first_range(Table))
    if (unsigned Number = 0;
        !Virtual.split('_').second.consumeInteger(10, Number))
      Numbers.insert(Number * 10);
  return join(map_range(Numbers, [](unsigned Each) { return utostr(Each); }),
              ",");
}

} // namespace offload

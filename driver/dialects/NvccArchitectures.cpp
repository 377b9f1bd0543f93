// nvcc's ways to name architectures.

#include "driver/dialects/NvccFlags.h"
#include "driver/toolchain/VendorTools.h"
#include "support/process/Program.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

/// The codes for each virtual architecture.
using CodeTable = MapVector<std::string, Strings, StringMap<unsigned>>;

Expected<Strings> listArchitectures(const CudaSdk &Cuda) {
  Captured Help = runProgram({cudaTool(Cuda, "ptxas"), "--help"});
  if (!Help.succeeded())
    return createStringError(CudaNotFound);
  Strings Numbers;
  for (StringRef Word : split(Help.Err, '\''))
    if (Word.consume_front("sm_") && all_of(Word, isDigit) &&
        !is_contained(Numbers, Word))
      Numbers.push_back(Word.str());
  sort(Numbers,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  if (Numbers.empty())
    return createStringError("ptxas lists no architecture");
  return Numbers;
}

static SmallVector<StringRef> namesIn(StringRef List) {
  SmallVector<StringRef> Names;
  SplitString(List, Names, ",[]\"'\\ ");
  return Names;
}

static void addCodes(CodeTable &Table, StringRef Virtual,
                     ArrayRef<StringRef> Codes) {
  for (StringRef Code : Codes)
    Table[Virtual.str()].push_back(
        Code.consume_front("lto_") ? ("sm_" + Code).str() : Code.str());
}

static Error addGencode(CodeTable &Table, StringRef Text) {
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
  addCodes(Table, Virtual, Codes);
  return Error::success();
}

static Error addAll(CodeTable &Table, const CudaSdk &Cuda, bool OnlyMajor) {
  Expected<Strings> Numbers = listArchitectures(Cuda);
  if (!Numbers)
    return Numbers.takeError();
  std::string Newest;
  for (const std::string &Each : *Numbers) {
    if (Each.ends_with("0"))
      Newest = "compute_" + Each;
    if (!OnlyMajor || Each.ends_with("0") || Each == Numbers->front())
      Table["compute_" + Each].push_back("sm_" + Each);
  }
  Table[Newest].push_back(Newest);
  return Error::success();
}

static Error addArch(CodeTable &Table, StringRef Arch,
                     ArrayRef<StringRef> Codes) {
  auto [Form, Number] = Arch.split('_');
  std::string Virtual = ("compute_" + Number).str();
  if (!is_contained({"sm", "compute", "lto"}, Form) || Number.empty())
    return createStringError("'" + Arch +
                             "' is not a value of '-arch', which takes sm_80, "
                             "compute_80, all, all-major or native");
  if (!Codes.empty() && Form != "compute")
    return createStringError(
        "with '-code', '-arch' must name a virtual architecture, such as " +
        Virtual);
  if (!Codes.empty())
    addCodes(Table, Virtual, Codes);
  else
    addCodes(Table, Virtual,
             Form == "sm" ? ArrayRef<StringRef>({Arch, Virtual})
                          : ArrayRef(Arch));
  // Code with a suffix runs on that one GPU, so nvcc adds the plain kind.
  if (Codes.empty() && Form == "sm" && Number.ends_with("a"))
    addCodes(Table, StringRef(Virtual).drop_back(),
             StringRef(Virtual).drop_back());
  return Error::success();
}

bool asksForLto(const NvccLine &Line) {
  return Line.has("dlto") || Line.has("lto") ||
         any_of(Line.Arguments, [](const NvccLine::Argument &Each) {
           return is_contained({"arch", "code", "gencode"},
                               Each.Option->Short) &&
                  StringRef(Each.Value).contains("lto_");
         });
}

Expected<Strings> architectureFlags(const NvccLine &Line, const CudaSdk &Cuda,
                                    bool IsRelocatable) {
  CodeTable Table;
  for (const std::string &Each : Line.all("gencode"))
    if (Error E = addGencode(Table, Each))
      return E;
  std::string Arch = Line.last("arch"), Codes = join(Line.all("code"), ",");
  Strings Flags;
  if (Arch == "native") {
    Flags.emplace_back(NativeFlag);
  } else if (Arch == "all" || Arch == "all-major") {
    if (Error E = addAll(Table, Cuda, Arch != "all"))
      return E;
  } else if (!Arch.empty()) {
    if (Error E = addArch(Table, Arch, namesIn(Codes)))
      return E;
  }
  if (!Codes.empty() && !StringRef(Arch).starts_with("compute_"))
    return createStringError("'-code' needs '-arch' with a virtual "
                             "architecture, such as compute_80");
  for (auto &[Virtual, All] : Table) {
    if (IsRelocatable &&
        all_of(All, [&](StringRef Code) { return Code == Virtual; }))
      All.push_back(("sm_" + StringRef(Virtual).split('_').second).str());
    Flags.push_back("--offload-gencode=" + Virtual + ":" + join(All, ","));
  }
  return Flags;
}

} // namespace offload

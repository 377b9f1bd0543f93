// offload-bundler: takes the command line of clang-offload-bundler.

#include "driver/tools/Tool.h"
#include "support/files/Archives.h"
#include "wrapper/output/BundleForms.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace offload;

namespace {

using Entries = std::vector<BundleEntry>;

struct Bundler {
  cl::OptionCategory Own{"offload-bundler options"};
  cl::list<std::string> Inputs{"input", cl::desc("An input file"),
                               cl::cat(Own)},
      InputList{"inputs", cl::CommaSeparated, cl::desc("The input files"),
                cl::cat(Own)},
      Outputs{"output", cl::desc("An output file"), cl::cat(Own)},
      OutputList{"outputs", cl::CommaSeparated, cl::desc("The output files"),
                 cl::cat(Own)},
      Targets{"targets", cl::CommaSeparated, cl::desc("The entries' IDs"),
              cl::cat(Own)};
  cl::opt<std::string> Type{
      "type", cl::Required, cl::cat(Own),
      cl::desc("i, ii, cui, hipi, d, ll, s, bc, o, a, gch or ast")};
  cl::opt<bool> Unbundles{"unbundle", cl::desc("Take entries out"),
                          cl::cat(Own)},
      Lists{"list", cl::desc("Print the entries' IDs"), cl::cat(Own)},
      AllowsMissing{"allow-missing-bundles",
                    cl::desc("Write a missing entry as an empty file"),
                    cl::cat(Own)},
      ChecksArchive{"check-input-archive",
                    cl::desc("Refuse members whose target IDs conflict"),
                    cl::cat(Own)},
      MixesKinds{"hip-openmp-compatible",
                 cl::desc("Let HIP and OpenMP entries stand for each other"),
                 cl::cat(Own)},
      Compresses{"compress", cl::desc("Compress the bundle"), cl::cat(Own)},
      Verbose{"verbose", cl::Hidden}, PrintsCommands{"###", cl::Hidden};
  cl::opt<unsigned> Alignment{"bundle-align", cl::init(1),
                              cl::desc("Of each entry"), cl::cat(Own)};
  cl::opt<int> Level{"compression-level", cl::desc("zstd's level"),
                     cl::cat(Own)};

  Error run();

private:
  Error readForm();
  Error readTargets();
  bool suits(StringRef Entry, StringRef Wanted) const;
  Expected<Entries> entriesOf(StringRef Name, StringRef Bytes);
  Error bundle();
  Error unbundle(StringRef Bytes);
  Error unbundleArchive(StringRef Bytes);

  BundleForm Form;
  Strings In, Out, IDs;
  FileBytes Memory;
};

} // namespace

/// Older tools took IDs without the environment and its dash.
static std::string canonicalID(StringRef ID) {
  SmallVector<StringRef> Parts;
  ID.split(Parts, '-', 4);
  if (Parts.size() == 5 && TargetRules::ofArch(Parts[4]))
    Parts.insert(Parts.begin() + 4, "");
  return normalizeBundleID(join(Parts, "-"));
}

/// For one processor, a setting is either named in every ID or in none.
static Error checkSettings(ArrayRef<std::string> IDs) {
  auto Shape = [](StringRef ID) {
    std::string Arch = bundleTarget(ID).Arch;
    erase_if(Arch, [](char C) { return C == '+' || C == '-'; });
    return Arch;
  };
  for (const std::string &A : IDs)
    for (const std::string &B : IDs)
      if (processorOf(A) == processorOf(B) && Shape(A) != Shape(B))
        return createStringError("the targets '" + A + "' and '" + B +
                                 "' conflict");
  return Error::success();
}

Error Bundler::readForm() {
  StringRef Comment = commentIn(Type);
  if (Comment.empty() &&
      !is_contained({"bc", "o", "a", "gch", "ast"}, StringRef(Type)))
    return createStringError("'" + Type + "' is no type of file; see --help");
  if (PrintsCommands)
    return createStringError(
        "-### is not supported, since no other program is run");
  auto Variable = [](StringRef Name) {
    return sys::Process::GetEnv(Name).value_or("");
  };
  Form = {Comment.str(), Type == "o" || Type == "a",
          std::max(1U, Alignment.getValue()),
          Compresses.getNumOccurrences()
              ? Compresses
              : Variable("OFFLOAD_BUNDLER_COMPRESS") == "1"};
  if (int Chosen = Level;
      Level.getNumOccurrences() ||
      to_integer(Variable("OFFLOAD_BUNDLER_COMPRESSION_LEVEL"), Chosen))
    Form.Level = Chosen;
  if (Variable("COMPRESSED_BUNDLE_FORMAT_VERSION") == "2")
    Form.Version = 2;
  return Error::success();
}

Error Bundler::readTargets() {
  for (StringRef Typed : Targets) {
    auto [Kind, Rest] = Typed.split('-');
    if (!is_contained({"host", "hip", "hipv4", "openmp"}, Kind) ||
        Triple(Rest).getArch() == Triple::UnknownArch || Rest.count('-') < 2)
      return createStringError(
          "invalid target '" + Typed +
          "'; the form is "
          "<host|hip|hipv4|openmp>-<arch>-<vendor>-<os>-<env>[-<target ID>]");
    if (is_contained(IDs, canonicalID(Typed)))
      return createStringError("the target '" + Typed + "' is named twice");
    IDs.push_back(canonicalID(Typed));
  }
  if (IDs.empty())
    return createStringError("--targets is missing");
  if ((Unbundles ? In : Out).size() != 1 ||
      (Unbundles ? Out : In).size() != IDs.size())
    return createStringError(
        Unbundles ? "unbundling takes one input, and an output for each target"
                  : "bundling takes one output, and an input for each target");
  return checkSettings(IDs);
}

bool Bundler::suits(StringRef Entry, StringRef Wanted) const {
  std::string Canonical = canonicalID(Entry);
  if (Entry.starts_with("host-") || Wanted.starts_with("host-"))
    return Canonical == Wanted;
  DeviceTarget Have = bundleTarget(Canonical), Want = bundleTarget(Wanted);

  return (Have.Kind == Want.Kind || MixesKinds) &&
         processorOf(Have.Arch) == processorOf(Want.Arch) && Have.serves(Want);
}

Expected<Entries> Bundler::entriesOf(StringRef Name, StringRef Bytes) {
  Expected<Entries> Found = readAnyBundle(Bytes, Form.Comment, Memory);
  if (!Found)
    return createFileError(Name, Found.takeError());
  return Found;
}

Error Bundler::bundle() {
  Entries All;
  for (auto [ID, Path] : zip(IDs, In))
    if (Error E = readInput(Memory, Path).moveInto(All.emplace_back(ID).Bytes))
      return E;
  size_t Hosts = count_if(All, std::mem_fn(&BundleEntry::isHost));
  if (Hosts > 1 || (!Hosts && any_of(IDs, [](StringRef ID) {
        return !ID.starts_with("hip");
      })))
    return createStringError(
        "there must be one host target, or none beside HIP's");
  Expected<std::string> Bytes = writeAnyBundle(All, Form);
  return Bytes ? replaceFile(Out.front(), *Bytes) : Bytes.takeError();
}

Error Bundler::unbundle(StringRef Bytes) {
  Expected<Entries> All = entriesOf(In.front(), Bytes);
  if (!All)
    return All.takeError();
  std::vector<StringRef> Chosen;
  Strings Missing;
  for (const std::string &ID : IDs) {
    auto At = find_if(*All, [&](const BundleEntry &Entry) {
      return canonicalID(Entry.ID) == ID;
    });
    if (At == All->end())
      At = find_if(
          *All, [&](const BundleEntry &Entry) { return suits(Entry.ID, ID); });
    Chosen.push_back(At == All->end() ? "" : At->Bytes);
    if (At == All->end())
      Missing.push_back(ID);
  }
  if (!Missing.empty() && !AllowsMissing)
    return createStringError("'" + In.front() + "' has no entry for " +
                             join(Missing, ", "));
  // A file in which nothing is found is taken to be the host's code.
  for (auto [ID, Path, Content] : zip(IDs, Out, Chosen))
    if (Error E = replaceFile(Path, Missing.size() == IDs.size() &&
                                            ID.starts_with("host-")
                                        ? Bytes
                                        : Content))
      return E;
  return Error::success();
}

/// The name that clang-offload-bundler gives it.
static std::string memberName(StringRef Object, const std::string &ID) {
  StringRef Stem = sys::path::stem(Object);
  const TargetRules *Rules = TargetRules::ofArch(bundleTarget(ID).Arch);
  std::string Name =
      (sys::path::stem(Stem) + "-" + ID + sys::path::stem(Stem) +
       (Rules ? Rules->Traits.MemberExtension : sys::path::extension(Stem)))
          .str();
  replace(Name, ':', '_');
  return Name;
}

Error Bundler::unbundleArchive(StringRef Bytes) {
  auto Members = readArchive(In.front(), Bytes, Memory);
  if (!Members)
    return Members.takeError();
  std::vector<std::vector<ArchiveMember>> Chosen(IDs.size());
  for (const ArchiveMember &Member : *Members) {
    std::string Name = In.front() + "(" + Member.Name + ")";
    Expected<Entries> All = entriesOf(Name, Member.Bytes);
    if (!All)
      return All.takeError();
    Strings Own;
    for (const BundleEntry &Entry : *All) {
      Own.push_back(Entry.ID);
      for (auto [ID, Into] : zip(IDs, Chosen))
        if (!Entry.isHost() && suits(Entry.ID, ID))
          Into.push_back({.Name = memberName(Member.Name, Entry.ID),
                          .Bytes = Entry.Bytes});
    }
    if (Error E = ChecksArchive ? checkSettings(Own) : Error::success())
      return createFileError(Name, std::move(E));
  }
  for (auto [ID, Found] : zip(IDs, Chosen))
    if (Found.empty() && !AllowsMissing)
      return createStringError("'" + In.front() + "' has no member for " + ID);
  for (auto [Path, Found] : zip(Out, Chosen))
    if (Error E = writeArchive(Path, Found))
      return E;
  return Error::success();
}

Error Bundler::run() {
  if ((!Inputs.empty() && !InputList.empty()) ||
      (!Outputs.empty() && !OutputList.empty()))
    return createStringError(
        "--input and --output cannot be mixed with --inputs and --outputs");
  In = Inputs.empty() ? InputList : Inputs;
  Out = Outputs.empty() ? OutputList : Outputs;
  if (Error E = readForm())
    return E;
  if (Lists &&
      (In.size() != 1 || Unbundles || !Out.empty() || !Targets.empty()))
    return createStringError(
        "--list takes one input, and no --unbundle, output or target");
  if (Error E = Lists ? Error::success() : readTargets())
    return E;
  if (!Lists && !Unbundles)
    return bundle();

  Expected<StringRef> Bytes = readInput(Memory, In.front());
  if (!Bytes)
    return Bytes.takeError();
  if (Unbundles)
    return Type == "a" && isArchive(*Bytes) ? unbundleArchive(*Bytes)
                                            : unbundle(*Bytes);
  Expected<Entries> All = entriesOf(In.front(), *Bytes);
  if (!All)
    return All.takeError();
  for (const BundleEntry &Entry : *All)
    outs() << Entry.ID << '\n';
  return Error::success();
}

int main(int Argc, const char **Argv) {
  Bundler Tool;
  cl::HideUnrelatedOptions(Tool.Own);
  cl::ParseCommandLineOptions(
      Argc, Argv, "Bundles and unbundles, as clang-offload-bundler does\n");
  return exitStatus(Argv[0], Tool.run());
}

#include "wrapper/verify/LinkErrors.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "runtime-glue/VariableGuards.h"
#include "support/files/Arguments.h"
#include "support/files/ElfFile.h"
#include "support/files/Text.h"
#include "wrapper/edit/HostReferences.h"
#include "wrapper/inputs/CompilationIDs.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace offload {
namespace {

/// A symbol that a device linker may have complained of.
struct Suspect {
  std::vector<DeviceTarget> Targets;
  Strings Objects;

  void add(const DeviceTarget &Target, const std::string &Object) {
    if (!is_contained(Targets, Target))
      Targets.push_back(Target);
    if (!is_contained(Objects, Object))
      Objects.push_back(Object);
  }
};

using Suspects = MapVector<std::string, Suspect, StringMap<unsigned>>;

} // namespace

/// Whether \p Text has \p Name as a whole word.
static bool hasWord(StringRef Text, StringRef Name) {
  auto InName = [&](size_t At) {
    return At < Text.size() && (isAlnum(Text[At]) || Text[At] == '_');
  };
  for (size_t At = 0; (At = Text.find(Name, At)) != StringRef::npos; ++At)
    if (!InName(At - 1) && !InName(At + Name.size()))
      return true;
  return false;
}

namespace {

/// What follows some phrases in a linker's messages, of which there may be
/// thousands.
class Complaints {
public:
  Complaints(StringRef Messages, ArrayRef<StringRef> Phrases) {
    for (StringRef Line : split(Messages, '\n')) {
      for (StringRef Phrase : Phrases) {
        // nvlink goes on to name the file.
        StringRef Rest =
            Line.substr(Line.find_insensitive(Phrase)).split("' in '").first;
        Text += (Rest + "\n").str();
        Quoted.insert(Rest.rsplit('\'').second);
      }
    }
  }

  /// Whether they name the symbol, mangled or not.
  bool mention(StringRef Name) const {
    return Quoted.contains(Name) || hasWord(Text, Name) ||
           hasWord(Text, demangle(Name));
  }

private:
  std::string Text;
  StringSet<> Quoted;
};

} // namespace

static std::string quoteSome(Strings Names) {
  for (std::string &Name : Names)
    Name = "'" + Name + "'";
  return listSome(Names);
}

static std::string whyNotLinkable(const OtherInput &Input) {
  if (Input.Role == OtherInput::Nvcc)
    return "has been through 'nvcc -dlink'; leave the output of that out of "
           "the link";
  if (Input.Role == OtherInput::SharedLibrary)
    return "is a shared library, whose device code is finished; link its "
           "objects or a static library of them";
  return "was compiled without -fgpu-rdc or has been severed, so its device "
         "code is finished; compile it with -fgpu-rdc, and link that object";
}

/// Without -fgpu-rdc, a source with nothing but device functions leaves no
/// image.
static bool isFromGpuSource(StringRef Object) {
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Object));
  return File && File->isRelocatable() &&
         any_of(File->symbols(), [&](const ElfFile::Sym &Sym) {
           StringRef Name = File->name(Sym);
           return Name.starts_with(HipIDPrefix) ||
                  (Sym.getType() == ELF::STT_FILE && Name.ends_with(".cu"));
         });
}

static std::string cureForUndefined(LinkContext &Link, StringRef Name,
                                    const Suspect &Missing) {
  for (const FatObject &Object : Link.Inputs.FatObjects) {
    std::vector<DeviceTarget> Defining;
    for (const DeviceImage &Image : Object.Images)
      if (any_of(Link.Symbols.of(Image.Bytes), [&](const Symbol &Sym) {
            return Sym.isExported() && Sym.Name == Name;
          }))
        Defining.push_back(Image.Target);
    if (!Defining.empty())
      return "'" + Object.name() + "' defines it only for " + labels(Defining) +
             "; compile that for " + labels(Missing.Targets) +
             " too, or name the common architectures with --offload-arch";
  }

  Strings Absent = Link.Line.Missing;
  for (const OtherInput &Input : Link.Inputs.Others)
    if (!Input.MemberPath.empty() && Input.Bytes.empty())
      Absent.push_back(Input.name());
  if (!Absent.empty())
    return "it may be in " + quoteSome(Absent) + ", which cannot be found";

  // A finished image seldom keeps the names of its functions.
  std::vector<const OtherInput *> Closed;
  for (const OtherInput &Input : Link.Inputs.Others)
    if ((hasFinishedCode(Input) || Input.Role == OtherInput::Nvcc ||
         isFromGpuSource(Input.Bytes)) &&
        // nvcc's links always name this library, and few use it.
        !StringRef(Input.Path).ends_with("/libcudadevrt.a"))
      Closed.push_back(&Input);
  for (const OtherInput *Input : Closed)
    if (hasWord(Input->Bytes, Name))
      return "it is in '" + Input->name() + "', which " +
             whyNotLinkable(*Input);

  std::string Cure =
      "link the object or library that defines it for the device, "
      "compiled with -fgpu-rdc";
  if (Missing.Targets.front().Kind == object::OFK_OpenMP)
    Cure = "link the object or library that defines it under 'declare target'";
  erase_if(Closed, [](const OtherInput *Input) {
    return Input->Role == OtherInput::SharedLibrary &&
           any_of(runtimes(), [&](const Runtime &Each) {
             return StringRef(Input->Path).contains(Each.Library);
           });
  });
  constexpr size_t Shown = 3;
  for (const OtherInput *Input : ArrayRef(Closed).take_front(Shown))
    Cure += "\n  if it is in '" + Input->name() + "': that " +
            whyNotLinkable(*Input);
  for (const FatObject &Object : Link.Inputs.FatObjects)
    if (!Object.Problem.empty())
      return Cure + "\n  if it is in '" + Object.name() +
             "': " + Object.Problem;
  return Cure;
}

static Error findSuspects(const ListedLink &Link, ArrayRef<std::string> Paths,
                          Suspects &Undefined, Suspects &Repeated) {
  FileBytes Files;
  SymbolCache Symbols;
  DenseSet<StringRef> Defined;
  DenseMap<StringRef, const std::string *> Strong;
  std::vector<std::pair<StringRef, const std::string *>> Needed;
  for (auto [Path, Object] : zip(Paths, Link.Objects)) {
    Expected<StringRef> Bytes = Files.read(Path);
    if (!Bytes)
      return Bytes.takeError();
    for (const Symbol &Sym : Symbols.of(*Bytes)) {
      if (Sym.isNeeded())
        Needed.emplace_back(Sym.Name, &Object);
      if (!Sym.isExported())
        continue;
      Defined.insert(Sym.Name);
      if (Sym.Weak)
        continue;
      if (auto [First, IsNew] = Strong.try_emplace(Sym.Name, &Object); !IsNew) {
        Repeated[Sym.Name].add(Link.Target, *First->second);
        Repeated[Sym.Name].add(Link.Target, Object);
      }
    }
  }
  for (auto [Name, Object] : Needed)
    if (!Defined.contains(Name))
      Undefined[Name.str()].add(Link.Target, *Object);
  return Error::success();
}

/// nvlink names our temporary copies, in "Prototype doesn't match for 'f' in
/// 'a.cubin', first defined in 'b.cubin'".
static void explainPrototypes(const ListedLink &Link,
                              ArrayRef<std::string> Paths, StringRef Messages,
                              Strings &Problems) {
  for (StringRef Rest :
       drop_begin(split(Messages, "Prototype doesn't match for '"))) {
    Strings Objects;
    for (auto [Path, Object] : zip(Paths, Link.Objects))
      if (Rest.split('\n').first.contains("'" + Path + "'"))
        Objects.push_back(Object);
    std::string Problem =
        quoteSome(Objects) + " pass the arguments of " +
        quotedName(Rest.split('\'').first) +
        " in different ways; if they declare it alike, recompile the one that "
        "stock Clang or an earlier release of offload-clang made";
    if (!Objects.empty() && !is_contained(Problems, Problem))
      Problems.push_back(Problem);
  }
}

Expected<Strings> explainDeviceLink(LinkContext &Link,
                                    const LinkManifest &Manifest,
                                    StringRef Messages) {
  Suspects Undefined, Repeated;
  Strings Problems;
  for (const ListedLink &Each : Manifest.Links) {
    Expected<Strings> Paths = expandResponseFiles("@" + Each.InputList);
    if (!Paths)
      return Paths.takeError();
    if (Error E = findSuspects(Each, *Paths, Undefined, Repeated))
      return E;
    explainPrototypes(Each, *Paths, Messages, Problems);
  }
  Complaints OfAbsence(Messages, {"undefined "}),
      OfRepeats(Messages, {"duplicate ", "multiple definition "});
  for (const auto &[Name, Missing] : Undefined)
    if (OfAbsence.mention(Name))
      Problems.push_back("undefined device symbol " + quotedName(Name) +
                         " for " + labels(Missing.Targets) + ", used by " +
                         quoteSome(Missing.Objects) + "; " +
                         (Problems.size() < MostProblems
                              ? cureForUndefined(Link, Name, Missing)
                              : ""));
  for (const auto &[Name, Twice] : Repeated)
    if (OfRepeats.mention(Name))
      Problems.push_back("device symbol " + quotedName(Name) + " for " +
                         labels(Twice.Targets) + " is defined in each of " +
                         quoteSome(Twice.Objects) +
                         "; keep one definition, or make it static or inline");
  return Problems;
}

Strings undefinedNvccSymbols(StringRef Output) {
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Output));
  Strings Names;
  if (File && File->findSection(NvccRelocatableSection))
    for (const ElfFile::Sym &Sym : File->symbols())
      if (Sym.isUndefined() && File->name(Sym).starts_with(NvccRegisterPrefix))
        Names.push_back(File->name(Sym).str());
  return Names;
}

Strings refuseNvccObjects(LinkContext &Link, StringRef Symbols) {
  Strings Problems;
  for (const OtherInput &Input : Link.Inputs.Others)
    if (Input.Role == OtherInput::Nvcc &&
        any_of(Link.Symbols.of(Input.Bytes), [&](const Symbol &Sym) {
          return Sym.isNeeded() && Sym.Name.starts_with(NvccRegisterPrefix) &&
                 hasWord(Symbols, Sym.Name);
        }))
      Problems.push_back(
          "'" + Input.name() +
          "' has relocatable CUDA code in the format of nvcc, which this link "
          "has not registered; name that file on the link line itself, or add "
          "the object that 'nvcc -dlink' makes of it");
  return Problems;
}

/// The select step sees only the objects with relocatable code.
static void explainIDCollisions(LinkContext &Link, StringRef Messages,
                                Strings &Problems) {
  if (!Messages.contains(HipIDPrefix))
    return;
  std::map<std::string, Strings> Definers;
  for (const OtherInput &Input : Link.Inputs.Others)
    for (const Symbol &Sym : Link.Symbols.of(Input.Bytes))
      if (Sym.isExported() && Sym.Name.starts_with(HipIDPrefix) &&
          hasWord(Messages, Sym.Name))
        Definers[Sym.Name].push_back(Input.name());
  for (const auto &[Name, Objects] : Definers)
    if (Objects.size() > 1)
      Problems.push_back(quoteSome(Objects) +
                         " have the same compilation ID (-cuid), so each "
                         "defines '" +
                         Name + "'; " + IDCollisionCure.str());
}

static void explainSharedVariables(StringRef Messages, Strings &Problems) {
  std::set<StringRef> Names;
  for (StringRef Rest : drop_begin(split(Messages, VariableUserPrefix)))
    Names.insert(Rest.take_while(
        [](char C) { return isAlnum(C) || C == '_' || C == '$'; }));
  for (StringRef Name : Names)
    Problems.push_back("OpenMP variable " + quotedName(Name) +
                       " is used by the device code of a severed object and by "
                       "other device code; " +
                       TwoImagesCure.str());
}

Strings explainHostLink(LinkContext &Link, StringRef Messages) {
  Strings Problems = refuseNvccObjects(Link, Messages);
  explainIDCollisions(Link, Messages, Problems);
  explainSharedVariables(Messages, Problems);
  // x86-64 code reaches 2 GiB, and linkers put the images between it and its
  // data.
  constexpr uint64_t MiB = 1 << 20, Large = 1024 * MiB;
  if (Link.Inputs.ImageBytes > Large &&
      any_of(ArrayRef<StringRef>{"truncated to fit", "out of range", "overflow",
                                 "failed to convert GOTPCREL"},
             [&](StringRef Words) { return Messages.contains(Words); }))
    Problems.push_back(
        "the device images have " + utostr(Link.Inputs.ImageBytes / MiB) +
        " MiB, which puts host code more than 2 GiB from its data; use "
        "--offload-compress or fewer architectures, or have GNU ld or lld move "
        "the images to the end with -T and the linker script 'SECTIONS { "
        ".nv_fatbin : { *(.nv_fatbin) } .hip_fatbin : { *(.hip_fatbin) } "
        ".llvm.offloading : { *(.llvm.offloading*) } } INSERT AFTER .bss'");
  return Problems;
}

} // namespace offload

#include "wrapper/partition/Program.h"
#include "runtime-glue/DeviceNames.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace offload {
namespace {

/// What all the files say of one name.
struct Resolution {
  /// The first strong definition, or else the first weak one.
  const Global *Prevailing = nullptr;
  /// Empty unless that is in bitcode.
  std::optional<DefinitionID> ID;
  uint32_t Traits = 0;
  bool IsOmittable = true, HasForeignUser = false;
};

class Resolver {
public:
  explicit Resolver(ArrayRef<Summary> Files) : Files(Files) {}
  Attempt<std::vector<Definition>> run(const StringSet<> &Kept);

private:
  Attempt<> findPrevailing();
  void define(uint32_t File, const StringSet<> &Kept);
  Attempt<> connect(Definition &From) const;
  Attempt<> checkAssembly() const;

  ArrayRef<Summary> Files;
  DenseMap<StringRef, Resolution> Names;
  DenseMap<const Global *, DefinitionID> Locals;
  std::vector<Definition> Program;
};

} // namespace

Attempt<> Resolver::findPrevailing() {
  for (const Summary &File : Files) {
    for (const Global &Each : File.Globals) {
      if (Each.Traits & Local)
        continue;
      Resolution &Name = Names[Each.Name];
      Name.Traits |= Each.Traits & (Hidden | Used | NotJustRead);
      Name.HasForeignUser |= !File.IsBitcode;
      if (!(Each.Traits & Defined))
        continue;
      Name.IsOmittable &= (Each.Traits & Omittable) != 0;
      if (Name.Prevailing && (Each.Traits & Weak))
        continue;
      if (Name.Prevailing && !(Name.Prevailing->Traits & Weak))
        return decline(quotedName(Each.Name) + " is defined twice");
      Name.Prevailing = &Each;
    }
  }
  return Success();
}

void Resolver::define(uint32_t File, const StringSet<> &Kept) {
  for (auto [Index, Each] : enumerate(Files[File].Globals)) {
    Definition New{File, static_cast<uint32_t>(Index), Each.Name, Each.Traits,
                   Each.Weight};
    if (Each.Traits & Local) {
      Locals[&Each] = Program.size();
    } else {
      Resolution &Name = Names[Each.Name];
      if (Name.Prevailing != &Each)
        continue;
      Name.ID = Program.size();
      New.Traits |= Name.Traits;
      New.HasForeignUser = Name.HasForeignUser;
      New.IsExported = (!New.is(Hidden) && !Name.IsOmittable) || New.is(Used) ||
                       Name.HasForeignUser || Kept.contains(Each.Name);
    }
    Program.push_back(New);
  }
}

Attempt<> Resolver::connect(Definition &From) const {
  ArrayRef<Global> Globals = Files[From.File].Globals;
  const Global &Own = Globals[From.Index];
  for (bool IsCall : {true, false}) {
    for (uint32_t Index : IsCall ? Own.Calls : Own.Mentions) {
      const Global &To = Globals[Index];
      Resolution Name = To.Traits & Local ? Resolution{&To, Locals.at(&To)}
                                          : Names.at(To.Name);
      if (From.is(Alias) && Name.Prevailing != &To)
        return decline(quotedName(From.Name) +
                       " is an alias of a replaced definition");
      if (Name.ID)
        (IsCall ? From.Calls : From.Mentions).push_back(*Name.ID);
      else if (Name.Prevailing && IsCall)
        From.Traits |= CallsUnknown;
      else if (!Name.Prevailing && !(To.Traits & (Weak | PerLaunch)))
        From.Lacks = To.Name;
    }
  }
  if (From.is(PerLaunch) && From.HasForeignUser)
    return decline("compiled code uses the shared variable " +
                   quotedName(From.Name));
  return Success();
}

/// Text that names a symbol uses it behind the optimizer's back. Once the files
/// are one module, it can name another file's locals too.
Attempt<> Resolver::checkAssembly() const {
  DenseSet<StringRef> Words;
  for (const Summary &File : Files)
    Words.insert_range(File.AssemblyWords);
  for (const Summary &File : Files)
    for (const Global &Each : File.Globals)
      if (Words.contains(Each.Name))
        return decline("inline assembly names " + quotedName(Each.Name));
  return Success();
}

Attempt<std::vector<Definition>> Resolver::run(const StringSet<> &Kept) {
  if (Attempt<> Done = checkAssembly(); !Done)
    return Done.declined();
  if (Attempt<> Done = findPrevailing(); !Done)
    return Done.declined();
  for (uint32_t File = 0; File < Files.size(); ++File)
    if (Files[File].IsBitcode)
      define(File, Kept);
  for (Definition &Each : Program)
    if (Attempt<> Done = connect(Each); !Done)
      return Done.declined();
  return std::move(Program);
}

Attempt<std::vector<Definition>> resolve(ArrayRef<Summary> Files,
                                         const StringSet<> &Kept) {
  return Resolver(Files).run(Kept);
}

} // namespace offload

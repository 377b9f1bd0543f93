#include "driver/frontend/internals/HostEntries.h"
#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Frontend/OpenMP/OMPIRBuilder.h"
#include <dlfcn.h>

using namespace llvm;

/// Only Clang's private classes lead to its builder, but their constructor
/// calls OpenMPIRBuilder::loadOffloadInfoMetadata. So this program defines that
/// function too, and notes the builder that it was last called for.
static thread_local OpenMPIRBuilder *LastBuilder = nullptr;

#define LOAD_SYMBOL                                                            \
  "_ZN4llvm15OpenMPIRBuilder23loadOffloadInfoMetadataERNS_3vfs10FileSystemENS" \
  "_9StringRefE"
extern "C" void loadAndNote(OpenMPIRBuilder *, vfs::FileSystem &,
                            StringRef) asm(LOAD_SYMBOL);
void loadAndNote(OpenMPIRBuilder *Builder, vfs::FileSystem &Files,
                 StringRef Path) {
  static const auto Real =
      reinterpret_cast<decltype(&loadAndNote)>(::dlsym(RTLD_NEXT, LOAD_SYMBOL));
  LastBuilder = Builder;
  Real(Builder, Files, Path);
}

namespace offload {

/// Gives each entry of \p New that has been asked for the state that it has
/// reached in \p Old. Returns the name of one that only one of them has.
template <class Table, class Function>
static std::optional<std::string> carryOver(const Table &Old, Table &New,
                                            Function AskedName) {
  for (const auto &[Key, Entry] : Old)
    if (auto Name = AskedName(Key); Name && !New.contains(Key))
      return Name;
  for (auto &[Key, Entry] : New) {
    std::optional<std::string> Name = AskedName(Key);
    if (!Name)
      continue;
    auto Before = Old.find(Key);
    if (Before == Old.end() || Before->second.getFlags() != Entry.getFlags())
      return Name;
    unsigned Order = Entry.Order;
    std::destroy_at(&Entry);
    std::construct_at(&Entry, Before->second);
    Entry.Order = Order;
  }
  return std::nullopt;
}

Attempt<> loadHostEntries(clang::CompilerInstance &Compiler,
                          clang::CodeGenerator &Generator, StringRef HostCode) {
  Compiler.getLangOpts().OMPHostIRFile = HostCode;
  if (!Compiler.getLangOpts().OpenMPIsTargetDevice || HostCode.empty())
    return Success();
  const Module &M = *Generator.GetModule();
  if (!LastBuilder || &LastBuilder->M != &M || !sys::fs::exists(HostCode))
    return decline("the host's entries cannot be loaded");
  OffloadEntriesInfoManager &Entries = LastBuilder->OffloadInfoManager;
  auto Regions = std::exchange(Entries.OffloadEntriesTargetRegion, {});
  auto Variables = std::exchange(Entries.OffloadEntriesDeviceGlobalVar, {});
  Entries.OffloadingEntriesNum = 0;
  loadAndNote(LastBuilder, *vfs::getRealFileSystem(), HostCode);

  // Clang asks for a region when it meets the body of its function, and for a
  // variable when it puts that in the module.
  std::optional<std::string> Odd =
      carryOver(Regions, Entries.OffloadEntriesTargetRegion,
                [&](const TargetRegionEntryInfo &Region) {
                  const clang::Decl *Parent =
                      Generator.GetDeclForMangledName(Region.ParentName);
                  return Parent && Parent->hasBody()
                             ? std::optional(Region.ParentName)
                             : std::nullopt;
                });
  if (!Odd)
    Odd = carryOver(Variables, Entries.OffloadEntriesDeviceGlobalVar,
                    [&](StringRef Name) {
                      return M.getNamedValue(Name) ? std::optional(Name.str())
                                                   : std::nullopt;
                    });
  if (Odd)
    return decline("it was built for a source that makes other use of '" +
                   *Odd + "'");
  return Success();
}

} // namespace offload

#include "driver/action/Action.h"
#include "bundler/ImageContents.h"
#include "driver/cache/Identity.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

Digest Action::key() const {
  return digestOfFields("action", ownIdentity(), Tool.index(), Arguments,
                        Inputs);
}

StringRef Action::program() const {
  if (const auto *Program = std::get_if<ProgramRun>(&Tool))
    return Program->Command.Args.front().Text;
  const auto *Part = std::get_if<PartRun>(&Tool);
  const auto *Link = Part ? std::get_if<LinkTools>(&Part->Tools) : nullptr;
  return Link && !Link->Assembler.empty() ? StringRef(Link->Assembler.front())
                                          : "";
}

StringRef Action::name() const {
  if (std::holds_alternative<ProgramRun>(Tool))
    return sys::path::filename(program());
  return std::holds_alternative<BackendRun>(Tool) ? "backend" : "parts";
}

Blob Blob::parse(StringRef Bytes) {
  Blob Copy;
  Copy.Memory = std::make_shared<FileBytes>();
  Copy.Bytes = Copy.Memory->keep(Bytes);
  return Copy;
}

Expected<Blob> Blob::ofToolOutput(StringRef Path) {
  Blob Mapped;
  Mapped.Memory = std::make_shared<FileBytes>();
  if (Error E = readToolOutput(Path, *Mapped.Memory).moveInto(Mapped.Bytes))
    return E;
  return Mapped;
}

StringRef ActionResult::output(size_t Number) const {
  return Number < Outputs.size() && Outputs[Number] ? Outputs[Number]->text()
                                                    : "";
}

} // namespace offload

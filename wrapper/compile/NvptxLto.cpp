#include "wrapper/compile/NvptxLto.h"
#include "support/files/Bitcode.h"
#include "support/files/Symbols.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/LTO/LTO.h"
#include <deque>

using namespace llvm;

namespace offload {
namespace {

class Optimizer {
public:
  explicit Optimizer(ArrayRef<DeviceFile> Files) : Files(Files) {}
  Expected<std::string> run(const CodeOptions &Options,
                            const StringSet<> &Registered);

private:
  Expected<std::unique_ptr<lto::InputFile>> openBitcode(size_t Index);
  Error resolveSymbols(lto::LTO &Link, StringSet<> Kept);

  ArrayRef<DeviceFile> Files;
  std::deque<std::string> Rewritten;
};

} // namespace

/// ThinLTO would give many modules, so its summary is left out.
Expected<std::unique_ptr<lto::InputFile>> Optimizer::openBitcode(size_t Index) {
  MemoryBufferRef Bitcode(Files[Index].Bytes, Files[Index].Name);
  Expected<BitcodeLTOInfo> Info = getBitcodeLTOInfo(Bitcode);
  if (!Info)
    return Info.takeError();
  if (Info->IsThinLTO) {
    LLVMContext Context;
    auto M = parseBitcodeFile(Bitcode, Context);
    if (!M)
      return M.takeError();
    raw_string_ostream Out(Rewritten.emplace_back());
    WriteBitcodeToFile(**M, Out);
    Bitcode = MemoryBufferRef(Rewritten.back(), Files[Index].Name);
  }
  return lto::InputFile::create(Bitcode);
}

Error Optimizer::resolveSymbols(lto::LTO &Link, StringSet<> Kept) {
  // The first strong definition prevails, or else the first weak one.
  struct Definition {
    size_t File;
    bool Weak;
  };
  StringMap<Definition> Prevailing;
  for (size_t Index = 0; Index < Files.size(); ++Index) {
    auto Symbols = readSymbols(Files[Index].Bytes);
    if (!Symbols)
      return createFileError(Files[Index].Name, Symbols.takeError());
    for (const Symbol &Sym : *Symbols) {
      if (!isBitcode(Files[Index].Bytes))
        Kept.insert(Sym.Name);
      if (!Sym.isExported())
        continue;
      auto [At, IsNew] = Prevailing.try_emplace(Sym.Name, Index, Sym.Weak);
      if (IsNew || Sym.Weak)
        continue;
      if (!At->second.Weak)
        return createStringError("'" + Sym.Name + "' is defined in both " +
                                 Files[At->second.File].Name + " and " +
                                 Files[Index].Name);
      At->second = {Index, false};
    }
  }

  for (size_t Index = 0; Index < Files.size(); ++Index) {
    if (!isBitcode(Files[Index].Bytes))
      continue;
    auto Input = openBitcode(Index);
    if (!Input)
      return createFileError(Files[Index].Name, Input.takeError());
    std::vector<lto::SymbolResolution> Resolutions;
    for (const lto::InputFile::Symbol &Sym : (*Input)->symbols()) {
      lto::SymbolResolution &R = Resolutions.emplace_back();
      R.Prevailing =
          !Sym.isUndefined() && Prevailing.lookup(Sym.getName()).File == Index;
      bool Exported = Sym.getVisibility() != GlobalValue::HiddenVisibility &&
                      !Sym.canBeOmittedFromSymbolTable();
      R.VisibleToRegularObj =
          R.Prevailing && (Exported || Kept.contains(Sym.getName()));
      R.FinalDefinitionInLinkageUnit =
          Sym.getVisibility() != GlobalValue::DefaultVisibility &&
          !Sym.isUndefined() && !Sym.isCommon();
    }
    if (Error E = Link.add(std::move(*Input), Resolutions))
      return E;
  }
  return Error::success();
}

Expected<std::string> Optimizer::run(const CodeOptions &Options,
                                     const StringSet<> &Registered) {

  std::string Errors;
  lto::Config Config;
  Config.DefaultTriple = Options.Triple;
  Config.CPU = Options.Processor;
  Config.MAttrs = Options.Features;
  Config.OptLevel = Options.Level;
  Config.CGOptLevel =
      CodeGenOpt::getLevel(static_cast<int>(Options.CodegenLevel))
          .value_or(CodeGenOptLevel::Default);
  Config.PTO.LoopVectorization = Options.Level > 1;
  Config.PTO.SLPVectorization = Options.Level > 1;
  Config.CGFileType = CodeGenFileType::AssemblyFile;
  Config.AlwaysEmitRegularLTOObj = true;
  Config.DiagHandler = [&](const DiagnosticInfo &Info) {
    // A pragma that could not be followed. A compile does not mention it
    // either.
    if (Info.getKind() == DK_OptimizationFailure)
      return;
    raw_string_ostream Kept(Errors);
    bool IsError = Info.getSeverity() == DS_Error;
    DiagnosticPrinterRawOStream Printer(
        IsError ? static_cast<raw_ostream &>(Kept) : errs());
    if (!IsError)
      Printer << LLVMContext::getDiagnosticMessagePrefix(Info.getSeverity())
              << ": ";
    Info.print(Printer);
    Printer << "\n";
  };

  lto::LTO Link(std::move(Config));
  if (Error E = resolveSymbols(Link, Registered))
    return E;
  SmallString<0> Ptx;
  if (Error E = Link.run([&](unsigned, const Twine &) {
        return std::make_unique<CachedFileStream>(
            std::make_unique<raw_svector_ostream>(Ptx));
      }))
    return E;
  if (!Errors.empty())
    return createStringError(StringRef(Errors).rtrim());
  return std::string(Ptx);
}

Expected<std::string> compileToPtx(ArrayRef<DeviceFile> Files,
                                   const CodeOptions &Options,
                                   const StringSet<> &Registered) {
  return Optimizer(Files).run(Options, Registered);
}

} // namespace offload

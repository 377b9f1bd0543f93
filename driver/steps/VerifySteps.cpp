// The steps that check a link, and that explain a linker's failure.

#include "driver/steps/StepArgs.h"
#include "driver/steps/Steps.h"
#include "wrapper/edit/UnusedVariables.h"
#include "wrapper/verify/LinkErrors.h"
#include "wrapper/verify/Verification.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

static void shorten(Strings &Problems) {
  if (size_t Count = Problems.size(); Count > MostProblems) {
    Problems.resize(MostProblems - 1);
    Problems.push_back("there are " + utostr(Count - Problems.size()) +
                       " more like these");
  }
}

static Error asErrors(ArrayRef<std::string> Problems) {
  Error All = Error::success();
  for (const std::string &Problem : Problems)
    All = joinErrors(std::move(All), createStringError(Twine(Problem)));
  return All;
}

void printWarnings(Strings Problems) {
  shorten(Problems);
  for (const std::string &Problem : Problems)
    WithColor::warning(errs(), "offload-clang") << Problem << '\n';
}

Error reportProblems(const StepArgs &Args, Strings Problems) {
  if (Args.has("warn")) {
    printWarnings(std::move(Problems));
    return Error::success();
  }
  shorten(Problems);
  if (!Problems.empty())
    Problems.back() += "\n  (--offload-verify=warn links all the same)";
  return asErrors(Problems);
}

Error verifyStep(const StepArgs &Args) {
  Expected<LinkManifest> Manifest = readManifest(Args);
  if (!Manifest)
    return Manifest.takeError();
  FileBytes Files;
  auto Images = Args.images(Files);
  if (!Images)
    return Images.takeError();
  // Few links need their inputs read again.
  std::optional<LinkContext> Link;
  Expected<Mismatches> Found =
      verifyImages(*Manifest, *Images, [&](const HostEntry &Variable) {
        if (!Link) {
          initializeTargets();
          Link = expectedToOptional(readLink(Args));
        }
        return !Link || hostMayUse(*Link, Variable);
      });
  if (!Found)
    return Found.takeError();
  printWarnings(std::move(Found->Warnings));
  if (Error E = reportProblems(Args, std::move(Found->Errors)))
    return E;
  return Args.write(""); // The wrap job waits for this file.
}

static Error verifyOutput(const StepArgs &Args, StringRef Output,
                          StringRef Name) {
  Strings Problems;
  if (Args.has("manifest")) {
    Expected<LinkManifest> Manifest = readManifest(Args);
    if (!Manifest)
      return Manifest.takeError();
    Problems = verifyTable(*Manifest, Output, Name);
  } else {
    Problems = verifyNoTable(Output, Name);
  }
  append_range(Problems, verifyTablesApart(Output, Name));
  if (!Args.command().empty()) {
    Expected<LinkContext> Link = readLink(Args);
    if (!Link)
      return Link.takeError();
    if (Strings Undefined = undefinedNvccSymbols(Output); !Undefined.empty())
      append_range(Problems, refuseNvccObjects(*Link, join(Undefined, " ")));
    append_range(Problems, verifyLibraries(*Link, Output, Name));
  }
  return reportProblems(Args, std::move(Problems));
}

Error verifyTableStep(const StepArgs &Args) {
  std::string Path = Args.last("linked");
  if (!sys::fs::is_regular_file(Path)) // As with -o /dev/null or --version.
    return Error::success();
  FileBytes Files;
  Expected<StringRef> Output = Files.read(Path);
  if (!Output)
    return Output.takeError();
  Error Failure = verifyOutput(Args, *Output, Args.last("name"));
  if (Failure)
    std::ignore = sys::fs::remove(Path);
  return Failure;
}

Error explainStep(const StepArgs &Args) {
  auto Input = MemoryBuffer::getSTDIN();
  if (!Input)
    return createFileError("standard input", Input.getError());
  StringRef Messages = (*Input)->getBuffer();
  Expected<LinkContext> Link = readLink(Args);
  if (!Link)
    return Link.takeError();
  if (!Args.has("manifest"))
    return asErrors(explainHostLink(*Link, Messages));
  Expected<LinkManifest> Manifest = readManifest(Args);
  if (!Manifest)
    return Manifest.takeError();
  Expected<Strings> Problems = explainDeviceLink(*Link, *Manifest, Messages);
  if (!Problems)
    return Problems.takeError();
  shorten(*Problems);
  return asErrors(*Problems);
}

} // namespace offload

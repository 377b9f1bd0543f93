// The steps that check a link, and that explain a linker's failure.

#include "driver/steps/Steps.h"
#include "support/Targets.h"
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

Error reportProblems(Strings Problems, bool OnlyWarns) {
  if (OnlyWarns) {
    printWarnings(std::move(Problems));
    return Error::success();
  }
  shorten(Problems);
  if (!Problems.empty())
    Problems.back() += "\n  (--offload-verify=warn links all the same)";
  return asErrors(Problems);
}

Error runStep(const VerifyStep &Step) {
  Expected<LinkManifest> Manifest = readManifest(Step.Manifest);
  if (!Manifest)
    return Manifest.takeError();
  FileBytes Files;
  auto Images = readImages(Step.Images, Files);
  if (!Images)
    return Images.takeError();
  // Few links need their inputs read again.
  std::optional<LinkContext> Link;
  Expected<Mismatches> Found =
      verifyImages(*Manifest, *Images, [&](const HostEntry &Variable) {
        if (!Link) {
          initializeTargets();
          Link = expectedToOptional(readLink(Step.HostLink));
        }
        return !Link || hostMayUse(*Link, Variable);
      });
  if (!Found)
    return Found.takeError();
  printWarnings(std::move(Found->Warnings));
  if (Error E = reportProblems(std::move(Found->Errors), Step.OnlyWarns))
    return E;
  return writeFile(Step.Output, ""); // The wrap job waits for this file.
}

static Error verifyOutput(const VerifyTableStep &Step, StringRef Output) {
  StringRef Name = Step.ShownAs;
  Strings Problems;
  if (!Step.Manifest.empty()) {
    Expected<LinkManifest> Manifest = readManifest(Step.Manifest);
    if (!Manifest)
      return Manifest.takeError();
    Problems = verifyTable(*Manifest, Output, Name);
  } else {
    Problems = verifyNoTable(Output, Name);
  }
  append_range(Problems, verifyTablesApart(Output, Name));
  if (!Step.HostLink.empty()) {
    Expected<LinkContext> Link = readLink(Step.HostLink);
    if (!Link)
      return Link.takeError();
    if (Strings Undefined = undefinedNvccSymbols(Output); !Undefined.empty())
      append_range(Problems, refuseNvccObjects(*Link, join(Undefined, " ")));
    append_range(Problems, verifyLibraries(*Link, Output, Name));
  }
  return reportProblems(std::move(Problems), Step.OnlyWarns);
}

Error runStep(const VerifyTableStep &Step) {
  const std::string &Path = Step.Linked;
  if (!sys::fs::is_regular_file(Path)) // As with -o /dev/null or --version.
    return Error::success();
  FileBytes Files;
  Expected<StringRef> Output = Files.read(Path);
  if (!Output)
    return Output.takeError();
  Error Failure = verifyOutput(Step, *Output);
  if (Failure)
    std::ignore = sys::fs::remove(Path);
  return Failure;
}

Error runStep(const ExplainStep &Step) {
  auto Input = MemoryBuffer::getSTDIN();
  if (!Input)
    return createFileError("standard input", Input.getError());
  StringRef Messages = (*Input)->getBuffer();
  Expected<LinkContext> Link = readLink(Step.HostLink, Step.Sources);
  if (!Link)
    return Link.takeError();
  if (Step.Manifest.empty())
    return asErrors(explainHostLink(*Link, Messages));
  Expected<LinkManifest> Manifest = readManifest(Step.Manifest);
  if (!Manifest)
    return Manifest.takeError();
  Expected<Strings> Problems = explainDeviceLink(*Link, *Manifest, Messages);
  if (!Problems)
    return Problems.takeError();
  shorten(*Problems);
  return asErrors(*Problems);
}

} // namespace offload

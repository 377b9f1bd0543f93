#include "driver/frontend/internals/Trials.h"
#include "driver/cache/Identity.h"
#include "support/process/Program.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include <map>
#include <set>

using namespace llvm;

namespace offload {

/// Each warning has a place in the lines that a preamble moves: those of a
/// macro, of an #include, and of a pragma's range.
static constexpr StringLiteral HipHeader = R"(#pragma once
#define DEVICE __attribute__((device))
#define KERNEL __attribute__((global))
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);
extern "C" DEVICE float fromLibrary(float);
[[deprecated]] inline DEVICE int twice(int x) { return 2 * x; }
#warning in the header
#pragma clang diagnostic warning "-Wunused-variable"
template <class T> DEVICE T scale(T x) { int unused; return SCALE(x) + "text"[int(x)]; }
)";
static constexpr char HipSource[] = R"(// {0}
#define SCALE(x) twice(x)
#include "hip.h"
#include <stddef.h>
static DEVICE const char *names[] = {{"{0}", __FILE__};
KERNEL void {0}(int *p) {{ int idle; *p = scale(*p) + names[*p][0] + fromLibrary(*p + __LINE__); }
)";
static constexpr StringLiteral OpenMPHeader = R"(#pragma once
#pragma omp declare target
inline int shared = 1;
#pragma omp end declare target
template <class T> void add(T &x) {
#pragma omp target map(x)
  x += shared;
}
)";
static constexpr char OpenMPSource[] = R"(#include "openmp.h"
int {0}Count = 2;
#pragma omp declare target({0}Count)
void {0}(int x) {{
  add(x);
#pragma omp target map(x)
  x += {0}Count + shared;
}
)";
static constexpr StringLiteral Variables =
    R"(#define DEVICE __attribute__((device))
static DEVICE int c = 3, a = 1, d[2] = {4}, b = 2, named = 5;
DEVICE int *get() { return &named; }
void use(const void *);
void host() { use(&d); use(&named); use(&c); use(&b); use(&a); }
)";

Digest verdictKey(PrivateFeature Feature) {
  return digestOfFields("trial", ownIdentity(), Feature);
}

namespace {

/// A folder with the samples, and with a cache in which all features have
/// passed.
struct TrialFolder {
  Error fill() const;
  Store cache() const { return {Path + "/cache", /*Limit=*/1 << 30}; }
  Captured run(const Twine &Options) const;
  Expected<Verdict> compareShortcut(const Twine &Options,
                                    ArrayRef<StringRef> Proofs) const;
  Expected<Verdict> compareSharedParse() const;
  Expected<Verdict> compareVariables() const;

  std::string Path;
};

} // namespace

Error TrialFolder::fill() const {
  std::map<std::string, std::string> Files = {
      {"hip.h", HipHeader.str()},
      {"openmp.h", OpenMPHeader.str()},
      {"variables.hip", Variables.str()},
      {"library.c", "__attribute__((noinline)) float fromLibrary(float x) { "
                    "return x / 3; }"}};
  for (std::string Name : {"a", "second", "third"}) {
    Files[Name + ".hip"] = formatv(HipSource, Name);
    Files[Name + ".cpp"] = formatv(OpenMPSource, Name);
  }
  for (const auto &[Name, Text] : Files)
    if (Error E = writeFile(Path + "/" + Name, Text))
      return E;
  for (PrivateFeature Each : PrivateFeatures)
    if (!cache().put(verdictKey(Each), Verdict()))
      return createStringError("cannot write in '" + Path + "'");
  return Error::success();
}

Captured TrialFolder::run(const Twine &Options) const {
  std::string Words = ("--no-default-config --offload-jobs=1 " + Options).str();
  Strings Command = {ownPath()};
  append_range(Command, split(Words, ' '));
  return captureFork([&] {
    Strings Names;
    for (char **Each = ::environ; *Each; ++Each)
      Names.emplace_back(StringRef(*Each).split('=').first);
    for (StringRef Name : Names)
      if (Name.starts_with("OFFLOAD_CLANG_") || Name.starts_with("CC_") ||
          Name.starts_with("CCC_") || Name == "CPATH" ||
          Name.ends_with("_INCLUDE_PATH"))
        ::unsetenv(Name.str().c_str());
    ::setenv("OFFLOAD_CLANG_CACHE_DIR", cache().Folder.c_str(),
             /*overwrite=*/1);
    // In case the trial is killed before it can end its preambles.
    ::setenv("OFFLOAD_CLANG_PREAMBLE_IDLE", "10", /*overwrite=*/1);
    return sys::fs::set_current_path(Path) ? 1 : executeTool(Command);
  });
}

static std::string lineWith(StringRef Text, StringRef Word) {
  for (StringRef Line : split(Text, '\n'))
    if (Line.contains(Word))
      return Line.substr(Line.find(Word)).str();
  return "";
}

static Error failureOf(const Captured &End) {
  return createStringError("its compile " + End.text() + ": " +
                           lineWith(End.Err, "error"));
}

/// The driver's own check compares. \p Proofs are what it says if it has taken
/// the shortcut.
Expected<Verdict>
TrialFolder::compareShortcut(const Twine &Options,
                             ArrayRef<StringRef> Proofs) const {
  Captured End = run("-c --offload-explain " + Options);
  run("--offload-cache-clear");
  if (std::string Difference = lineWith(End.Err, "a shortcut changed");
      !Difference.empty())
    return Verdict{Difference};
  if (!End.succeeded())
    return failureOf(End);
  if (std::string Reason = lineWith(End.Err, "given up: "); !Reason.empty())
    return Verdict{"it was " + Reason};
  for (StringRef Each : Proofs)
    if (!StringRef(End.Err).contains(Each))
      return Verdict{"it was not used"};
  return Verdict();
}

Expected<Verdict> TrialFolder::compareSharedParse() const {
  if (Captured End =
          run("--target=amdgcn-amd-amdhsa -Xclang -mcode-object-version=none "
              "-nogpulib -O1 -emit-llvm "
              "-c library.c -o library.bc");
      !End.succeeded())
    return failureOf(End);
  return compareShortcut(
      "--offload-shortcuts=parse,check --offload-arch=gfx1030,gfx1031 -O2 "
      "-fgpu-rdc -nogpuinc "
      "--hip-device-lib-path=. --hip-device-lib=library.bc a.hip",
      {"shared with gfx1030"});
}

/// The variables that a module keeps, as text, and whether it lists them in the
/// order of their declarations.
static std::pair<std::set<std::string>, bool> keptVariables(StringRef Text) {
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseAssemblyString(Text.str(), Problem, Context);
  if (!M)
    return {};
  SmallVector<GlobalValue *> Listed, Declared;
  collectUsedGlobalVariables(*M, Listed, /*CompilerUsed=*/true);
  std::set<std::string> Kept;
  for (GlobalVariable &Each : M->globals()) {
    if (is_contained(Listed, &Each)) {
      Declared.push_back(&Each);
      Kept.insert(formatv("{0}", Each));
    }
  }
  return {Kept, !Listed.empty() && Listed == Declared};
}

/// They must be those that Clang itself defines, in a fixed order.
Expected<Verdict> TrialFolder::compareVariables() const {
  std::vector<std::pair<std::set<std::string>, bool>> Lists;
  for (StringRef Failure : {"", "the reference goes without it"}) {
    cache().put(verdictKey(PrivateFeature::VariableOrder),
                Verdict{Failure.str()});
    Captured End = run("--offload-shortcuts=none --offload-arch=gfx90a "
                       "--offload-device-only -nogpuinc -nogpulib "
                       "-S -emit-llvm variables.hip -o -");
    if (End.Signal || StringRef(End.Err).contains("Stack dump:"))
      return Verdict{"Clang crashes"};
    if (!End.succeeded())
      return failureOf(End);
    Lists.push_back(keptVariables(End.Out));
  }
  if (Lists.front().first != Lists.back().first)
    return Verdict{"the variables differ"};
  return Verdict{Lists.front().second ? "" : "the variables are not in order"};
}

Expected<Verdict> runTrial(PrivateFeature Feature) {
  SmallString<128> Path;
  if (std::error_code Code =
          sys::fs::createUniqueDirectory("offload-trial", Path))
    return createStringError("cannot make a temporary folder: " +
                             Code.message());
  scope_exit Remove([&] { std::ignore = sys::fs::remove_directories(Path); });
  std::ignore = sys::fs::make_absolute(Path);
  TrialFolder Folder{Path.str().str()};
  if (Error E = Folder.fill())
    return E;
  constexpr StringLiteral Preambles =
      "--offload-shortcuts=preamble,check --offload-arch=gfx90a -g -nogpuinc "
      "-nogpulib ";
  switch (Feature) {
  case PrivateFeature::Preamble:
    return Folder.compareShortcut(
        Preambles + "-MD -fgpu-rdc a.hip second.hip third.hip",
        {"third.hip (gfx90a): preamble: reused",
         "third.hip (host): preamble: reused"});
  case PrivateFeature::OpenMPPreamble:
    return Folder.compareShortcut(Preambles +
                                      "-fopenmp a.cpp second.cpp third.cpp",
                                  {"third.cpp (gfx90a): preamble: reused",
                                   "third.cpp (host): preamble: reused"});
  case PrivateFeature::SharedParse:
    return Folder.compareSharedParse();
  case PrivateFeature::VariableOrder:
    return Folder.compareVariables();
  }
  llvm_unreachable("unknown feature");
}

} // namespace offload

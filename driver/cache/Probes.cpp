#include "driver/cache/Probes.h"
#include "driver/cache/DependencyManifest.h"
#include "support/files/PathText.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"
#include <climits>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace offload {

/// The C library's functions have no argument that could carry it.
static thread_local ProbeLog *Logging = nullptr;

/// Clears \p IsSettled if the answer may not show a change that is made now.
static Digest answerTo(Probe::Kind Of, const std::string &Name,
                       bool &IsSettled) {
  if (Of == Probe::Variable)
    return digestOfFields(sys::Process::GetEnv(Name));
  if (SmallString<128> Real; Of == Probe::RealPath)
    return digestOf(sys::fs::real_path(Name, Real) ? "" : Real.str());
  FileStamp Stamp = FileStamp::of(Name);
  // A folder's times and size are those of its list of files.
  if (Stamp.Type == S_IFDIR && Of != Probe::Listing)
    Stamp = {.Device = Stamp.Device, .Inode = Stamp.Inode, .Type = Stamp.Type};
  IsSettled &= Stamp.isSettled() &&
               (!Stamp.Type || Stamp.Type == S_IFDIR || Stamp.Type == S_IFREG);
  std::array<char, PATH_MAX> Link{};
  ssize_t Size = ::readlink(Name.c_str(), Link.data(), Link.size());
  return digestOfFields(Stamp,
                        StringRef(Link.data(), std::max<ssize_t>(Size, 0)));
}

bool Probe::holds() const {
  bool IsStillSettled = true;
  return answerTo(Of, Name, IsStillSettled) == Answer;
}

/// Any child that has ended has added to this.
static long faultsOfChildren() {
  rusage Usage{};
  ::getrusage(RUSAGE_CHILDREN, &Usage);
  return Usage.ru_minflt;
}

ProbeLog::ProbeLog(Strings Ignored)
    : Ignored(std::move(Ignored)), FaultsOfChildren(faultsOfChildren()) {
  Logging = this;
}

ProbeLog::~ProbeLog() { Logging = nullptr; }

std::optional<std::vector<Probe>> ProbeLog::take() {
  Logging = nullptr;
  if (!IsComplete || FaultsOfChildren != faultsOfChildren())
    return std::nullopt;
  return std::move(Probes);
}

bool ProbeLog::ignores(StringRef Path) const {
  return Created.contains(Path) ||
         is_contained({"/dev/null", "/dev/urandom", "/proc/self/exe"}, Path) ||
         any_of(Ignored,
                [&](StringRef Folder) { return isInFolder(Folder, Path); });
}

void ProbeLog::notice(Probe::Kind Of, const char *Name) {
  ProbeLog *Log = Logging;
  if (!Log)
    return;
  SaveAndRestore<ProbeLog *> Paused(Logging, nullptr);
  SaveAndRestore KeptError(errno);
  StringRef Text = Name;
  // LLVM asks there for the name of each file that it has opened.
  if ((Of != Probe::Variable && Log->ignores(Text)) ||
      (Of == Probe::Status && Text.starts_with("/proc/self/fd")) ||
      !Log->Seen.insert(encode(Of, Text)).second)
    return;
  // The stamps of these say nothing of their content.
  Log->IsComplete &=
      none_of(std::array{"/proc/", "/sys/", "/dev/fd/", "/dev/std"},
              [&](StringRef Start) { return Text.starts_with(Start); });
  Probe &Asked = Log->Probes.emplace_back(Of, Name);
  Asked.Answer = answerTo(Of, Name, Asked.IsSettled);
}

void ProbeLog::noticeCreation(const char *Path) {
  if (Logging)
    Logging->Created.insert(Path);
}

void ProbeLog::noticeChange(const char *Path) {
  if (Logging && !Logging->ignores(Path))
    Logging->IsComplete = false;
}

} // namespace offload

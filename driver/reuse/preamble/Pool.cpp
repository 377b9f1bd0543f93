#include "driver/reuse/preamble/Pool.h"
#include "driver/cache/DependencyManifest.h"
#include "driver/reuse/preamble/Protocol.h"
#include "support/process/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <sys/resource.h>

using namespace llvm;

namespace offload {

static constexpr size_t MostProcesses = 96;

static std::string addressPrefix(const Store &Cache) {
  SmallString<128> Folder(Cache.Folder);
  std::ignore = sys::fs::make_absolute(Folder);
  if (SmallString<128> Real; !sys::fs::real_path(Folder, Real))
    Folder = Real;
  return "offload-clang/" + utostr(::geteuid()) + "/" +
         digestOf(Folder).text().substr(0, 16) + "/";
}

std::string newPreambleAddress(const Store &Cache) {
  return addressPrefix(Cache) + itostr(::getpid()) + "-" + itostr(timeNow());
}

static std::optional<PreambleReport> ask(StringRef Address,
                                         const protocol::Opening &Question) {
  LocalSocket Link = LocalSocket::connect(Address);
  if (!Link || !sendMessage(Link, Question) || !Link.await(AnswerTime))
    return std::nullopt;
  auto Reply = receiveMessage<protocol::Usage>(Link);
  if (!Reply)
    return std::nullopt;
  return PreambleReport{Address.str(), Reply->Bytes, Reply->LastUse};
}

bool answers(StringRef Address) {
  return ask(Address, protocol::Greet()).has_value();
}

std::vector<PreambleReport> livePreambles(const Store &Cache) {
  std::vector<PreambleReport> All;
  for (const std::string &Each : LocalSocket::listening(addressPrefix(Cache)))
    if (std::optional<PreambleReport> Report = ask(Each, protocol::AskUsage()))
      All.push_back(std::move(*Report));
  sort(All, [](const PreambleReport &A, const PreambleReport &B) {
    return A.LastUse > B.LastUse;
  });
  return All;
}

void endPreamble(StringRef Address) {
  LocalSocket Link = LocalSocket::connect(Address);
  if (Link && sendMessage<protocol::Opening>(Link, protocol::Quit()))
    Link.await(AnswerTime);
}

void trimPreambles(const Store &Cache, uint64_t Limit) {
  std::vector<PreambleReport> All = livePreambles(Cache);
  if (!Limit) {
    Limit = freeMemory() / 4;
    for (const PreambleReport &Each : All)
      Limit += Each.Bytes / 4;
  }
  uint64_t Total = 0;
  for (auto [Rank, Each] : enumerate(All)) {
    Total += Each.Bytes;
    if (Total > Limit || Rank >= MostProcesses)
      endPreamble(Each.Address);
  }
}

Digest processContext() {
  auto TextOf = [](const Twine &Path) {
    auto File = MemoryBuffer::getFileAsStream(Path);
    return File ? (*File)->getBuffer().str() : "";
  };
  Strings Fields = {itostr(::getpriority(PRIO_PROCESS, 0))};
  for (StringRef Path : {"sys/kernel/random/boot_id", "self/cgroup",
                         "self/limits", "self/attr/current"})
    Fields.push_back(TextOf("/proc/" + Path));
  std::string Status = TextOf("/proc/self/status");
  for (StringRef Line : split(Status, '\n'))
    if (is_contained({"Uid", "Gid", "Groups", "CapEff", "NoNewPrivs", "Seccomp",
                      "Seccomp_filters", "Cpus_allowed"},
                     Line.split(':').first))
      Fields.emplace_back(Line);
  for (StringRef Path : {"/", ".", "/proc/self/ns/mnt", "/proc/self/ns/net",
                         "/proc/self/ns/pid", "/proc/self/ns/user"}) {
    FileStamp Stamp = FileStamp::of(Path);
    append_values(Fields, utostr(Stamp.Device), utostr(Stamp.Inode));
  }
  return digestOfFields(Fields);
}

} // namespace offload

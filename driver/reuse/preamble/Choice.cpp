#include "driver/reuse/preamble/Choice.h"
#include "driver/exec/process/Apart.h"
#include "driver/frontend/preamble/LeadingIncludes.h"
#include "driver/reuse/preamble/Pool.h"
#include "driver/reuse/preamble/Server.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <csignal>

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {
namespace {

/// A source that has been compiled with the same options.
struct Sighting {
  int64_t When;
  /// Short digests of its choices of leading includes.
  std::string Starts;
};

class Chooser {
public:
  Chooser(const Run &Job, ArrayRef<Peer> Peers, StringRef Text);
  Expected<ChosenPreamble> choose(bool IsBeingEdited,
                                  function_ref<bool()> StillWanted);

private:
  std::vector<Sighting> recordSighting() const;
  std::optional<ChosenPreamble> load(size_t Choice);
  StringRef folderOf(const LeadingIncludes::Stop &End) const {
    return End.LooksBeside || RecordsFolder ? Folder : "";
  }
  void build(size_t Choice) const;

  const Run &Job;
  const Store &Cache;
  ArrayRef<Peer> Peers;
  /// The source's, as it is spelt, up to the last slash.
  StringRef Folder;
  /// Whether the preamble is tied to that folder whatever it includes.
  bool RecordsFolder;
  LeadingIncludes Leading;
  /// For each choice of a stop.
  Strings Starts;
  std::vector<Digest> Keys;
  std::vector<bool> Refused;
  std::string WhyNone = "no other source has started like this one";
  /// When a header changed and spoilt a preamble.
  int64_t Spoilt = 0;
};

} // namespace

Chooser::Chooser(const Run &Job, ArrayRef<Peer> Peers, StringRef Text)
    : Job(Job), Cache(*Job.Policy.Cache), Peers(Peers),
      Folder(StringRef(Job.Work.Command.back())
                 .take_front(Job.Work.Command.back().rfind('/') + 1)),
      RecordsFolder(any_of(Job.Work.Command,
                           [](StringRef Arg) {
                             return Arg.starts_with("-debug-info-kind=") ||
                                    Arg.starts_with("-Rpass");
                           })),
      Leading(leadingIncludes(Text)), Refused(Leading.Stops.size()) {
  Strings Options = argumentsFor(Stage::Preamble, Job, Job.Work.Command);
  for (const Peer &Each : Peers)
    append_range(Options, argumentsFor(Stage::Preamble, Job, Each.Args));
  append_values(Options, processContext(), utostr(Job.Policy.Limits.Memory));
  Digest Configuration = Run::localKey("preamble", Options);
  for (const LeadingIncludes::Stop &Each : Leading.Stops) {
    constexpr size_t Short = 12;
    Digest Start = digestOfFields({Each.Name, folderOf(Each)});
    Starts.push_back(Start.text().substr(0, Short) + " ");
    Keys.push_back(digestOfFields({Configuration, Start}));
  }
}

/// Returns the other sources. All passes over a source share one list, so two
/// drivers that start together learn of each other at once.
std::vector<Sighting> Chooser::recordSighting() const {
  constexpr size_t MostSources = 256;
  const offload::Job &First =
      *find_if(Job.Policy.Plan.jobs(), [&](const offload::Job &Each) {
        return Each.Unit == Job.Work.Unit && Each.Kind == JobKind::Compile;
      });
  Digest Key = Run::localKey("sightings",
                             argumentsFor(Stage::Preamble, Job, First.Command));
  Descriptor Lock = Cache.lock(Key, 200ms);
  if (!Lock)
    return {};
  Record Earlier = Cache.get(Key).value_or(Record());
  std::string Now = itostr(timeNow()), Own = join(Starts, "");
  std::vector<StringRef> Fields = {Job.Work.Unit, Now, Own};
  std::vector<Sighting> Others;
  for (size_t At = 0; At < Earlier.Fields.size() && Others.size() < MostSources;
       At += 3) {
    if (int64_t When = 0;
        Earlier[At] != Job.Work.Unit && to_integer(Earlier[At + 1], When)) {
      append_values(Fields, Earlier[At], Earlier[At + 1], Earlier[At + 2]);
      Others.push_back({When, Earlier[At + 2].str()});
    }
  }
  return Cache.put(Key, Fields) ? Others : std::vector<Sighting>();
}

std::optional<ChosenPreamble> Chooser::load(size_t Choice) {
  std::optional<Record> Kept = Cache.get(Keys[Choice]);
  if (!Kept)
    return std::nullopt;
  StringRef Address = (*Kept)[PreambleAddress];
  if (auto Change = FileFacts((*Kept)[PreambleFacts]).firstChange()) {
    Spoilt = std::max(Spoilt, Change->When);
    WhyNone = Change->Description + ", and no other source has needed it since";
    endPreamble(Address);
    return std::nullopt;
  }
  if (!(*Kept)[PreambleRefusal].empty()) {
    Refused[Choice] = true;
    WhyNone = (*Kept)[PreambleRefusal];
    return std::nullopt;
  }
  if (askPreamble(Address))
    return ChosenPreamble{Address.str()};
  WhyNone = "its process has ended, and no other source has needed it since";
  return std::nullopt;
}

void Chooser::build(size_t Choice) const {
  const LeadingIncludes::Stop &End = Leading.Stops[Choice];
  Ending Outcome = runApart([&]() -> int {
    startPreamble({ArrayRef(Job.Work.Command).drop_front(2),
                   Peers,
                   {Leading.text(End), folderOf(End).str()},
                   Cache,
                   Keys[Choice],
                   Job.Policy.Limits});
  });
  discardMessages();
  if (!Outcome.succeeded() &&
      !is_contained({SIGKILL, SIGTERM, SIGINT}, Outcome.Signal))
    Cache.put(Keys[Choice],
              {"Clang failed on its headers", FileFacts().save()});
}

Expected<ChosenPreamble> Chooser::choose(bool IsBeingEdited,
                                         function_ref<bool()> StillWanted) {
  std::vector<Sighting> Others = recordSighting();
  std::optional<ChosenPreamble> Best;
  size_t Longer = Leading.Stops.size();
  while (Longer > 0 && !(Best = load(Longer - 1)))
    --Longer;

  // A new one is parsed from the start. It takes more to be worth that where a
  // shorter one already saves part.
  ptrdiff_t Needed = Best ? 3 : 1;
  for (size_t Choice = Leading.Stops.size(); Choice-- > Longer;) {
    auto Alike = make_filter_range(Others, [&](const Sighting &Each) {
      return StringRef(Each.Starts).contains(Starts[Choice]);
    });
    bool IsInDemand =
        std::distance(Alike.begin(), Alike.end()) >= Needed &&
        any_of(Alike, [&](const Sighting &Each) { return Each.When > Spoilt; });
    if (Refused[Choice] || (!IsBeingEdited && !IsInDemand))
      continue;
    if (!StillWanted())
      break;
    Descriptor Lock = Cache.lock(Keys[Choice], 0ms);
    if (!Lock)
      Job.Executor.whileIdle([&] { Lock = Cache.lock(Keys[Choice], 60s); });
    std::optional<ChosenPreamble> Made = load(Choice);
    if (!Made && Lock && !Refused[Choice]) {
      build(Choice);
      Made = load(Choice);
      if (Made)
        Made->IsNew = true;
    }
    if (Made)
      return std::move(*Made);
    break;
  }
  if (Best)
    return std::move(*Best);
  return createStringError(WhyNone);
}

Expected<ChosenPreamble> choosePreamble(const Run &Job, ArrayRef<Peer> Peers,
                                        bool IsBeingEdited,
                                        function_ref<bool()> StillWanted) {
  // A copy, since the source may be saved while it is read.
  auto Source = MemoryBuffer::getFileAsStream(Job.Work.Command.back());
  if (!Source)
    return errorCodeToError(Source.getError());
  return Chooser(Job, Peers, (*Source)->getBuffer())
      .choose(IsBeingEdited, StillWanted);
}

} // namespace offload

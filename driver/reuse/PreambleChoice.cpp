#include "driver/reuse/PreambleChoice.h"
#include "bundler/files/FileBytes.h"
#include "driver/exec/process/Apart.h"
#include "driver/exec/process/Child.h"
#include "driver/exec/process/HugePages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <malloc.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {
namespace {

/// The record's fields, which the preamble's own follow.
enum Field : uint8_t { Refusal, Facts, UsesArchList, FirstOwn };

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
  void build(size_t Choice) const;

  const Run &Job;
  const Store &Cache;
  ArrayRef<Peer> Peers;
  StringRef Folder;
  std::vector<LeadingIncludes> Choices;
  /// For each choice.
  Strings Starts;
  std::vector<Digest> Keys;
  std::vector<bool> Refused;
  std::string WhyNone = "no other source has started like this one";
  /// When a header changed and spoilt a preamble.
  int64_t Spoilt = 0;
};

} // namespace

ArrayRef<StringRef> ChosenPreamble::fields() const {
  return ArrayRef(Kept.Fields).drop_front(FirstOwn);
}

/// One preamble may not crowd out the others.
static uint64_t largestPreamble(const Store &Cache) {
  return std::min<uint64_t>(Cache.Limit / 8, 1ULL << 30);
}

Chooser::Chooser(const Run &Job, ArrayRef<Peer> Peers, StringRef Text)
    : Job(Job), Cache(*Job.Policy.Cache), Peers(Peers),
      Folder(sys::path::parent_path(Job.Work.Command.back())),
      Choices(leadingIncludes(Text)), Refused(Choices.size()) {
  Strings Options = argumentsFor(Stage::Preamble, Job, Job.Work.Command);
  for (const Peer &Each : Peers)
    append_range(Options, argumentsFor(Stage::Preamble, Job, Each.Args));
  Options.push_back(utostr(largestPreamble(Cache)));
  Digest Configuration = Run::localKey("preamble", Options);
  for (const LeadingIncludes &Each : Choices) {
    constexpr size_t Short = 12;
    Digest Start = digestOfFields({Each.Text, Each.LookBeside ? Folder : ""});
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
  FileFacts Files((*Kept)[Facts]);
  if (std::optional<FileFacts::Change> Change = Files.firstChange()) {
    Spoilt = std::max(Spoilt, Change->When);
    WhyNone = Change->Description + ", and no other source has needed it since";
    return std::nullopt;
  }
  if (!(*Kept)[Refusal].empty()) {
    Refused[Choice] = true;
    WhyNone = (*Kept)[Refusal];
    return std::nullopt;
  }
  return ChosenPreamble{*Kept,
                        {std::move(Files), !(*Kept)[UsesArchList].empty()},
                        Choices[Choice]};
}

/// A failure is kept too, so that it is paid for once.
void Chooser::build(size_t Choice) const {
  const LeadingIncludes &Start = Choices[Choice];
  auto Refuse = [&](StringRef Why, const FileFacts &Files) {
    Cache.put(Keys[Choice], {Why, Files.save()});
    return 0;
  };
  Ending End = runApart([&] {
    useHugePages();
    Findings Found;
    Expected<BuiltPreamble> Built =
        buildPreamble(ArrayRef(Job.Work.Command).drop_front(2),
                      Start.LookBeside ? Folder : "", Start.Text, Peers, Found);
    if (!Built)
      return Refuse(toString(Built.takeError()), Found.Files);
    if (!contentOf(STDOUT_FILENO).empty() || !contentOf(STDERR_FILENO).empty())
      return Refuse("the compile prints as it reads its headers", Found.Files);
    // Keeping it makes copies, which are not to come on top of the parse.
    ::malloc_trim(0);
    std::string Saved = Found.Files.save();
    std::vector<StringRef> Fields = {"", Saved, Found.UsesArchList ? "1" : ""};
    append_range(Fields, Built->fields());
    if (Built->Image.size() > largestPreamble(Cache) ||
        !Cache.put(Keys[Choice], Fields, RecordForm::Mappable))
      return Refuse("the cache has no room for it", Found.Files);
    return 0;
  });
  discardMessages();
  if (End.Status || (End.Signal && End.Signal != SIGKILL &&
                     End.Signal != SIGTERM && End.Signal != SIGINT))
    Refuse("Clang failed to precompile it", {});
}

Expected<ChosenPreamble> Chooser::choose(bool IsBeingEdited,
                                         function_ref<bool()> StillWanted) {
  std::vector<Sighting> Others = recordSighting();
  std::optional<ChosenPreamble> Best;
  size_t Longer = Choices.size();
  while (Longer > 0 && !(Best = load(Longer - 1)))
    --Longer;

  // Building costs a little more than one parse. It takes more to be worth that
  // where a shorter one already saves part.
  ptrdiff_t Needed = Best ? 3 : 1;
  for (size_t Choice = Choices.size(); Choice-- > Longer;) {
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
  FileBytes Memory;
  const std::string &Source = Job.Work.Command.back();
  FileStamp Stamp = FileStamp::of(Source);
  Expected<StringRef> Mapped = Memory.read(Source);
  if (!Mapped)
    return Mapped.takeError();
  std::string Text = Mapped->str();
  Expected<ChosenPreamble> Chosen =
      Chooser(Job, Peers, Text).choose(IsBeingEdited, StillWanted);
  // The compile then notices if it reads another text.
  if (Chosen)
    Chosen->Found.Files.add(Source, Stamp, digestOf(Text));
  return Chosen;
}

} // namespace offload

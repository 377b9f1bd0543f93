#include "driver/reuse/preamble/Choice.h"
#include "driver/frontend/preamble/LeadingIncludes.h"
#include "driver/reuse/preamble/Pool.h"
#include "driver/reuse/preamble/Server.h"
#include "support/process/Fork.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <csignal>

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {
namespace {

/// A source that has been compiled with the same options.
struct Sighting {
  std::string Source;
  int64_t When = 0;
  /// Short digests of its choices of leading includes.
  std::string Starts;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(Sighting &S) {
    return std::tie(S.Source, S.When, S.Starts);
  }
};

class Chooser {
public:
  Chooser(const Run &Job, const CompileDetails &Details,
          const ParseExchange &Exchange, StringRef Source, StringRef Text);
  Attempt<ChosenPreamble> choose(bool IsBeingEdited);

private:
  std::vector<Sighting> recordSighting() const;
  std::optional<ChosenPreamble> load(size_t Choice);
  StringRef folderOf(const LeadingIncludes::Stop &End) const {
    return End.LooksBeside || Details.RecordsSourceFolder ? Folder : "";
  }
  bool isStillWanted() const;
  void build(size_t Choice) const;

  const Run &Job;
  const Store &Cache;
  const CompileDetails &Details;
  const ParseExchange &Exchange;
  /// The source's, as it is spelt, up to the last slash.
  StringRef Folder;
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

Chooser::Chooser(const Run &Job, const CompileDetails &Details,
                 const ParseExchange &Exchange, StringRef Source,
                 StringRef Text)
    : Job(Job), Cache(*Job.Policy.Cache), Details(Details), Exchange(Exchange),
      Folder(Source.take_front(Source.rfind('/') + 1)),
      Leading(leadingIncludes(Text)), Refused(Leading.Stops.size()) {
  Digest Configuration = localKeyOf("preamble", Details.PreambleOptions,
                                    Exchange.preambleOptions(),
                                    processContext(), Job.Policy.Limits.Memory);
  for (const LeadingIncludes::Stop &Each : Leading.Stops) {
    constexpr size_t Short = 12;
    Digest Start = digestOfFields(Each.Name, folderOf(Each));
    Starts.push_back(Start.text().substr(0, Short) + " ");
    Keys.push_back(digestOfFields(Configuration, Start));
  }
}

/// Returns the other sources. All passes over a source share one list, so two
/// drivers that start together learn of each other at once.
std::vector<Sighting> Chooser::recordSighting() const {
  constexpr size_t MostSources = 256;
  Digest Key = localKeyOf("sightings", Details.SourceOptions);
  Descriptor Lock = Cache.lock(Key.text(), 200ms);
  if (!Lock)
    return {};
  using Sightings = std::vector<Sighting>;
  Sightings Others = Cache.get<Sightings>(Key).value_or(Sightings());
  erase_if(Others,
           [&](const Sighting &Each) { return Each.Source == Job.Work.Unit; });
  Others.resize(std::min(Others.size(), MostSources));
  Sightings All = {{Job.Work.Unit, timeNow(), join(Starts, "")}};
  append_range(All, Others);
  return Cache.put(Key, All) ? Others : Sightings();
}

std::optional<ChosenPreamble> Chooser::load(size_t Choice) {
  std::optional<PreambleRecord> Kept = Cache.get<PreambleRecord>(Keys[Choice]);
  if (!Kept)
    return std::nullopt;
  StringRef Address = Kept->Address;
  if (auto Change = Kept->Files.firstChange()) {
    Spoilt = std::max(Spoilt, Change->When);
    WhyNone = Change->Description + ", and no other source has needed it since";
    endPreamble(Address);
    return std::nullopt;
  }
  if (!Kept->WhyNone.empty()) {
    Refused[Choice] = true;
    WhyNone = Kept->WhyNone;
    return std::nullopt;
  }
  if (askPreamble(Address))
    return ChosenPreamble{Address.str()};
  WhyNone = "its process has ended, and no other source has needed it since";
  return std::nullopt;
}

/// If the parse is shared, nothing would ever use a new preamble.
bool Chooser::isStillWanted() const {
  if (Exchange.mayArrive())
    Job.Executor.awaitParsingJob();
  return !Exchange.hasArrived();
}

void Chooser::build(size_t Choice) const {
  const LeadingIncludes::Stop &End = Leading.Stops[Choice];
  Ending Outcome = runInFork([&]() -> int {
    startPreamble({frontendArguments(Job.Work),
                   Exchange.followers(),
                   {Leading.text(End), folderOf(End).str()},
                   Cache,
                   Keys[Choice],
                   Job.Policy.Limits});
  });
  discardMessages();
  if (!Outcome.succeeded() &&
      !is_contained({SIGKILL, SIGTERM, SIGINT}, Outcome.Signal))
    Cache.put(Keys[Choice], PreambleRecord{"Clang failed on its headers"});
}

Attempt<ChosenPreamble> Chooser::choose(bool IsBeingEdited) {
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
    if (!isStillWanted())
      break;
    Descriptor Lock = Cache.lock(Keys[Choice].text(), 0ms);
    if (!Lock)
      Job.Executor.whileIdle(
          [&] { Lock = Cache.lock(Keys[Choice].text(), 60s); });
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
  return decline(WhyNone);
}

Attempt<ChosenPreamble> choosePreamble(const Run &Job,
                                       const CompileDetails &Details,
                                       const ParseExchange &Exchange,
                                       bool IsBeingEdited) {
  StringRef Source = Job.Work.pathOf(Argument::Input, FileType::Source);
  // A copy, since the source may be saved while it is read.
  auto Text = MemoryBuffer::getFileAsStream(Source);
  if (!Text)
    return decline(Text.getError().message());
  return Chooser(Job, Details, Exchange, Source, (*Text)->getBuffer())
      .choose(IsBeingEdited);
}

} // namespace offload

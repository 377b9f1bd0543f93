#include "driver/reuse/preamble/Choice.h"
#include "driver/reuse/preamble/Demand.h"
#include "driver/reuse/preamble/Pool.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace offload {

PreambleChooser::PreambleChooser(const CompileContext &Context,
                                 std::vector<PreambleStop> Found)
    : Context(Context), Cache(*Context.Job.Policy.Cache),
      Stops(std::move(Found)) {
  const CompileDetails &Details = Context.Details;
  Digest Place = localKeyOf("preamble", Context.Exchange.preambleOptions(),
                            processContext(), Context.Job.Policy.Limits.Memory);
  Digest Own = digestOfFields(Context.Job.Work.Unit, Details.KeyArguments);
  for (const PreambleStop &Each : Stops)
    Records.push_back(
        {{digestOfFields(Place, Each.Name, Details.CommonOptions),
          digestOfFields(Place, Each.Name, Details.PreambleOptions),
          digestOfFields(Place, Each.Name, Details.PreambleOptions, Own)}});
}

/// Whether one of this source's own folders has a header that was looked for.
bool PreambleChooser::isShadowed(const PreambleRecord &Kept) const {
  for (StringRef Folder : Context.Details.OwnFolders)
    for (StringRef Name : Kept.Searched)
      if (sys::fs::is_regular_file(Folder + "/" + Name))
        return true;
  return false;
}

const PreambleChooser::Known &PreambleChooser::load(size_t Stop) {
  Known &Found = Records[Stop];
  if (std::exchange(Found.IsLoaded, true))
    return Found;
  const auto &[Common, WithFolders, Own] = Found.Keys;
  for (const Digest *Key : {&Own, &WithFolders, &Common}) {
    if (!Found.Address.empty() || (Key == &Common && Common == WithFolders))
      break;
    std::optional<PreambleRecord> Kept = Cache.get<PreambleRecord>(*Key);
    if (!Kept || (Key == &Common && isShadowed(*Kept)))
      continue;
    if (auto Change = Kept->Files.firstChange()) {
      InvalidatedAt = std::max(InvalidatedAt, Change->When);
      MissReason = Limit =
          Change->Description + ", and no other source has needed it since";
      endPreamble(Kept->Address);
    } else if (Kept->Address.empty()) {
      Found.MissReason = MissReason = Limit = Kept->MissReason;
      Found.Scope = std::max(Found.Scope, Kept->Scope);
    } else if (answers(Kept->Address)) {
      Found.Address = Kept->Address;
      Found.Bytes = Kept->Files.bytesRead();
    } else {
      MissReason =
          "its process has ended, and no other source has needed it since";
    }
  }
  return Found;
}

void PreambleChooser::forget() {
  for (Known &Each : Records)
    Each = {Each.Keys};
}

std::vector<size_t> PreambleChooser::pathTo(size_t Stop) const {
  std::vector<size_t> Path = {Stop};
  while (Path.back())
    Path.push_back(Stops[Path.back()].Previous);
  return Path;
}

size_t PreambleChooser::stepAfter(Choice Base, size_t Target) const {
  std::vector<size_t> Path = pathTo(Target);
  return Base ? find(Path, *Base)[-1] : 0;
}

PreambleChooser::Choice PreambleChooser::furthestReady(size_t Before) {
  while (Before--)
    if (!load(Before).Address.empty())
      return Before;
  return std::nullopt;
}

PreambleChooser::Choice PreambleChooser::baseOf(size_t Stop) {
  for (size_t Each : pathTo(Stop))
    if (!load(Each).Address.empty())
      return Each;
  return std::nullopt;
}

const PreambleChooser::Known *PreambleChooser::obstacleTo(size_t Stop,
                                                          PreambleScope Scope) {
  for (size_t Each : pathTo(Stop)) {
    const Known &Found = load(Each);
    if (Found.Scope > Scope)
      return &Found;
    if (!Found.Address.empty())
      break;
  }
  return nullptr;
}

/// The furthest stop after \p Best that other sources would use.
PreambleChooser::Choice PreambleChooser::inDemand(Choice Best) {
  std::vector<Demand> Demands = recordSighting(
      Cache, Context.Details.SourceOptions, Context.Job.Work.Unit, Stops);
  for (size_t Stop = Stops.size(); Stop-- > (Best ? *Best + 1 : 0);) {
    const Demand &Others = Demands[Stop];
    // Going on from the best one costs nothing. It takes more to be worth
    // reading again what that has read.
    if (Others.Sources && Others.Latest > InvalidatedAt &&
        (Others.Sources >= 3 || baseOf(Stop) == Best) &&
        !obstacleTo(Stop, PreambleScope::AnySource))
      return Stop;
  }
  return std::nullopt;
}

/// Whether the file that has changed is read only after \p Stop.
bool PreambleChooser::precedesEdit(const PreambleStop &Stop) const {
  const CompileCache::Miss &Edit = Context.Missed;
  return Edit.OnlySource || is_contained(Stop.Open, Edit.Changed) ||
         any_of(Stop.Next, [&](StringRef Header) {
           return Edit.Before.readsNoLaterThan(Header, Edit.Changed);
         });
}

/// The furthest stop that the next edit to the same file would leave as it is.
PreambleChooser::Choice PreambleChooser::forEditing(Choice Best,
                                                    Choice Shared) {
  const CompileCache::Miss &Edit = Context.Missed;
  if (!Edit.OnlySource && Edit.Changed.empty())
    return std::nullopt;
  Choice From = Shared ? Shared : Best;
  for (size_t Stop = Stops.size(); Stop-- > (From ? *From + 1 : 0);) {
    if (!precedesEdit(Stops[Stop]) ||
        obstacleTo(Stop, PreambleScope::OneSource))
      continue;
    if (!From || is_contained(pathTo(Stop), *From))
      return Stop;
    if (Shared || !Edit.OnlySource)
      continue;
    // It reads again what the best one has read, which a few edits must repay.
    Choice Base = baseOf(Stop);
    uint64_t Saved = Records[*From].Bytes,
             Again = Saved - std::min(Saved, Base ? Records[*Base].Bytes : 0);
    if (Edit.Before.bytesRead(/*Except=*/Edit.Changed) >= Saved + Again / 4)
      return Stop;
  }
  return std::nullopt;
}

std::string PreambleChooser::build(size_t Target, Choice Shared) {
  const Run &Job = Context.Job;
  // If the parse is shared, nothing would ever use a new preamble.
  if (Context.Exchange.mayArrive())
    Job.Executor.awaitParsingJob();
  if (Context.Exchange.hasArrived())
    return "";

  // Drivers whose paths start with the same missing step take turns.
  std::vector<size_t> Path = pathTo(Target);
  Descriptor Lock;
  Choice Base;
  for (Choice Locked; !Lock || Base != Locked;) {
    Lock = Descriptor();
    Locked = Base = baseOf(Target);
    if (Base == Target)
      return "";
    StringRef Name = Records[stepAfter(Base, Target)].Keys.Common.text();
    Lock = Cache.lock(Name, 0ms);
    if (!Lock)
      Job.Executor.whileIdle([&] { Lock = Cache.lock(Name, 60s); });
    forget();
    if (!Lock ||
        obstacleTo(Target, Target == Shared ? PreambleScope::AnySource
                                            : PreambleScope::OneSource))
      return "";
    Base = baseOf(Target);
  }

  const PreambleLimits &Limits = Job.Policy.Limits;
  PreambleOrder Order{
      Context.Args,
      currentFolder(),
      Context.Details.OwnFolders,
      {},
      newPreambleAddress(Cache),
      Limits.Memory,
      std::chrono::ceil<std::chrono::seconds>(Limits.Idle).count()};
  for (size_t Each : reverse(make_range(
           Path.begin(), Base ? llvm::find(Path, *Base) : Path.end())))
    Order.Stops.push_back({Stops[Each].Step, Records[Each].Keys,
                           Each == Target || Each == Shared});
  Job.Executor.enter(CompileStage::FrontEnd);
  IsBuilt = true;
  int64_t Start = timeNow();
  bool Survived =
      Base ? extendPreamble(Records[*Base].Address, Order)
           : startPreambles(Order, Context.Exchange.followers(), Cache);
  trimPreambles(Cache, Limits.Memory);
  forget();
  if (Choice Reached = baseOf(Target); !Survived && Reached != Target) {
    Cache.put(Records[stepAfter(Reached, Target)].Keys.WithFolders,
              PreambleRecord{"", "Clang failed on its headers"});
    forget();
  }
  if (answers(Order.SpareAddress))
    return Order.SpareAddress;
  if (baseOf(Target) == Base)
    Job.lost("a preamble that was refused", Start);
  return "";
}

ChosenPreamble PreambleChooser::take(size_t Stop, bool IsNew) {
  Chosen = Stop;
  std::string Reach = Stop ? "up to " + Stops[Stop].Place
                           : "up to the first line of the source";
  if (!Limit.empty())
    Reach += "; no further, because " + Limit;
  return {Records[Stop].Address,
          {IsNew ? PreambleNote::Built : PreambleNote::Reused, Reach}};
}

Attempt<ChosenPreamble> PreambleChooser::choose() {
  Choice Best = furthestReady(Stops.size());
  Choice Shared = inDemand(Best), Own = forEditing(Best, Shared);
  if (Choice Target = Own ? Own : Shared) {
    std::string Spare = build(*Target, Shared);
    Best = furthestReady(Stops.size());
    if (!Spare.empty()) {
      Chosen = Stops.size();
      return ChosenPreamble{Spare, {PreambleNote::Unkept, MissReason}};
    }
    // What had kept it from being built is over, unless it is a later stop's.
    if (Best == Target &&
        none_of(drop_begin(Records, *Best + 1),
                [](const Known &Each) { return !Each.MissReason.empty(); }))
      Limit.clear();
  }
  if (Best)
    return take(*Best, IsBuilt);
  return decline(MissReason);
}

std::string PreambleChooser::refusal() const {
  for (const Known &Each : Records)
    if (!Each.MissReason.empty())
      return Each.MissReason;
  return "";
}

Attempt<ChosenPreamble> PreambleChooser::chooseShorter() {
  Limit.clear();
  if (Choice Next = furthestReady(Chosen))
    return take(*Next, /*IsNew=*/false);
  return Declined();
}

} // namespace offload

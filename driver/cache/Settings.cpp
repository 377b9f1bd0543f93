#include "driver/cache/Settings.h"
#include "driver/cache/RemoteStore.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <cmath>

using namespace llvm;

namespace offload {

static constexpr uint64_t DefaultLimit = 10ULL << 30;
static constexpr StringLiteral ReusedSuffix = " reused", RanSuffix = " ran";

static std::string variable(StringRef Name) {
  return sys::Process::GetEnv(Name).value_or("");
}

static Error badValue(StringRef Name, StringRef Expectation) {
  return createStringError(Name + " is '" + variable(Name) + "'; " +
                           Expectation);
}

Expected<bool> cacheIsOn() {
  constexpr StringLiteral Name = "OFFLOAD_CLANG_CACHE";
  std::string Value = StringRef(variable(Name)).trim().lower();
  if (is_contained({"", "on", "1"}, Value))
    return true;
  if (is_contained({"off", "0"}, Value))
    return false;
  return badValue(Name, "its values are on and off");
}

static Expected<uint64_t> sizeIn(StringRef Name, uint64_t Default) {
  std::string Value = StringRef(variable(Name)).trim().lower();
  if (Value.empty())
    return Default;
  StringRef Number = StringRef(Value).take_until(isAlpha);
  StringRef Unit = StringRef(Value).substr(Number.size());
  std::ignore = Unit.consume_back("ib") || Unit.consume_back("b");
  size_t Power = Unit.empty() ? 0 : StringRef(" kmgt").find(Unit);
  double Bytes = 0;
  if (Unit.size() <= 1 && Power != StringRef::npos &&
      to_float(Number.rtrim(), Bytes))
    Bytes *= std::pow(1024, Power);
  if (Bytes < 1 || Bytes > 0x1p62 || Unit.size() > 1)
    return badValue(Name, "it takes a size such as 500M or 20G");
  return static_cast<uint64_t>(Bytes);
}

Expected<std::optional<Store>> usersStore() {
  Expected<uint64_t> Limit = sizeIn("OFFLOAD_CLANG_CACHE_SIZE", DefaultLimit);
  if (!Limit)
    return Limit.takeError();
  SmallString<128> Folder(variable("OFFLOAD_CLANG_CACHE_DIR"));
  if (Folder.empty()) {
    // XDG has a relative or empty XDG_CACHE_HOME ignored.
    Folder = variable("XDG_CACHE_HOME");
    if (!sys::path::is_absolute(Folder)) {
      if (!sys::path::home_directory(Folder) || Folder.empty())
        return std::nullopt;
      sys::path::append(Folder, ".cache");
    }
    sys::path::append(Folder, "offload-clang");
  }
  return std::optional<Store>(std::in_place, Folder.str().str(), *Limit);
}

Expected<PreambleLimits> preambleLimits() {
  constexpr StringLiteral MemoryName = "OFFLOAD_CLANG_PREAMBLE_MEMORY",
                          IdleName = "OFFLOAD_CLANG_PREAMBLE_IDLE";
  PreambleLimits Limits;
  if (Error E = sizeIn(MemoryName, 0).moveInto(Limits.Memory))
    return E;
  double Seconds = 600;
  if (std::string Typed = StringRef(variable(IdleName)).trim().str();
      !Typed.empty() &&
      !(to_float(Typed, Seconds) && Seconds >= 1 && Seconds <= 1e6))
    return badValue(IdleName, "it takes seconds, such as 600");
  Limits.Idle = std::chrono::duration<double>(Seconds);
  return Limits;
}

Error addSharedCache(Store &Cache) {
  auto Trimmed = [](StringRef Name) {
    return StringRef(variable(Name)).trim().str();
  };
  std::string Url = Trimmed("OFFLOAD_CLANG_REMOTE");
  if (Url.empty())
    return Error::success();
  // Neither message shows the value, which may hold a secret.
  if ((!StringRef(Url).starts_with_insensitive("http://") &&
       !StringRef(Url).starts_with_insensitive("https://")) ||
      Url.find_first_of("?# ") != std::string::npos)
    return createStringError("OFFLOAD_CLANG_REMOTE takes the URL of a folder, "
                             "such as https://cache.example.com/project");
  std::string Token = Trimmed("OFFLOAD_CLANG_REMOTE_TOKEN");
  auto IsVisible = [](char C) { return isPrint(C) && C != ' '; };
  if (!all_of(Token, IsVisible))
    return createStringError("OFFLOAD_CLANG_REMOTE_TOKEN has a space or a "
                             "character that is not ASCII; give the token "
                             "alone, without 'Bearer'");

  constexpr StringLiteral ModeName = "OFFLOAD_CLANG_REMOTE_MODE",
                          TimeoutName = "OFFLOAD_CLANG_REMOTE_TIMEOUT";
  std::string Mode = StringRef(Trimmed(ModeName)).lower();
  if (!is_contained({"", "read-write", "read-only"}, Mode))
    return badValue(ModeName, "its values are read-write and read-only");
  double Seconds = 2;
  if (std::string Typed = Trimmed(TimeoutName);
      !Typed.empty() &&
      !(to_float(Typed, Seconds) && Seconds >= 0.001 && Seconds <= 3600))
    return badValue(TimeoutName, "it takes seconds, such as 2 or 0.5");

  HttpClient::Options Http{
      Token,
      variable("OFFLOAD_CLANG_REMOTE_CA"),
      std::chrono::milliseconds(std::lround(Seconds * 1000)),
      {Trimmed("OFFLOAD_CLANG_REMOTE_REGION"), Trimmed("AWS_ACCESS_KEY_ID"),
       Trimmed("AWS_SECRET_ACCESS_KEY"), Trimmed("AWS_SESSION_TOKEN")}};
  if (Http.S3.Region.empty())
    Http.S3 = {};
  else if (Http.S3.KeyID.empty() || Http.S3.Secret.empty() || !Token.empty() ||
           !all_of(Http.S3.Region + Http.S3.KeyID + Http.S3.SessionToken,
                   IsVisible))
    return createStringError(
        "OFFLOAD_CLANG_REMOTE_REGION needs AWS_ACCESS_KEY_ID and "
        "AWS_SECRET_ACCESS_KEY, without spaces, in place of "
        "OFFLOAD_CLANG_REMOTE_TOKEN");
  Cache.Remote = std::make_shared<RemoteStore>(
      RemoteStore::Options{StringRef(Url).rtrim('/').str(), Mode == "read-only",
                           Http},
      Cache);
  return Error::success();
}

std::string stageCounter(StringRef Stage, bool Reused) {
  return (Stage + (Reused ? ReusedSuffix : RanSuffix)).str();
}

void countStage(const Store &Cache, StringRef Stage, bool Reused, size_t Uses) {
  if (Uses)
    Cache.count(stageCounter(Stage, Reused), static_cast<int64_t>(Uses));
}

void printStatistics(raw_ostream &Out, const Store &Cache,
                     ArrayRef<uint64_t> Preambles) {
  auto MiB = [](uint64_t Bytes) { return static_cast<double>(Bytes) / 0x1p20; };
  Store::Usage Used = Cache.usage();
  Store::Counters Counts = Cache.counters();
  Out << formatv("Folder:    {0}\nSize:      {1:f1} MiB of {2:f1} MiB\n"
                 "Records:   {3}\nEvictions: {4}\n",
                 Cache.Folder, MiB(Used.Bytes), MiB(Cache.Limit), Used.Records,
                 Counts["evictions"]);
  Out << formatv("Preambles: {0}, in {1:f1} MiB of memory\n", Preambles.size(),
                 MiB(sum_of(Preambles)));
  if (Counts["downloads"] || Counts["uploads"] || Counts["shared failures"])
    Out << formatv("Shared:    downloads {0}, uploads {1}, failures {2}\n",
                   Counts["downloads"], Counts["uploads"],
                   Counts["shared failures"]);

  std::map<StringRef, std::pair<int64_t, int64_t>> Stages;
  for (const auto &[Name, Count] : Counts) {
    StringRef Stage = Name;
    if (Stage.consume_back(ReusedSuffix))
      Stages[Stage].first = Count;
    else if (Stage.consume_back(RanSuffix))
      Stages[Stage].second = Count;
  }
  constexpr char Row[] = "{0,-14}{1,8}{2,8}\n";
  if (!Stages.empty())
    Out << '\n' << formatv(Row, "Stage", "Reused", "Ran");
  for (const auto &[Stage, Uses] : Stages)
    Out << formatv(Row, Stage, Uses.first, Uses.second);
}

} // namespace offload

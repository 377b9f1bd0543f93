#include "driver/exec/report/Timeline.h"
#include "bundler/files/Text.h"
#include "driver/graph/Print.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

void Timeline::start(JobID Job) {
  unsigned Lane = find(Lanes, std::nullopt) - Lanes.begin();
  Lanes.resize(std::max<size_t>(Lanes.size(), Lane + 1));
  Lanes[Lane] = Spans.size();
  Spans.push_back({Job, Lane, Clock::now()});
}

void Timeline::stop(JobID Job) {
  for (std::optional<size_t> &Open : Lanes) {
    if (Open && Spans[*Open].Job == Job) {
      Spans[*Open].End = Clock::now();
      Open.reset();
    }
  }
}

std::optional<JobID> Timeline::oldestRunning() const {
  size_t Oldest = Spans.size();
  for (std::optional<size_t> Open : Lanes)
    Oldest = std::min(Oldest, Open.value_or(Oldest));
  return Oldest < Spans.size() ? std::optional(Spans[Oldest].Job)
                               : std::nullopt;
}

std::string Timeline::toJson(const Graph &Plan) const {
  // The clock is the machine's, so the traces of a whole build line up.
  auto Microseconds = [](Clock::time_point Time) {
    return std::chrono::duration_cast<std::chrono::microseconds>(
               Time.time_since_epoch())
        .count();
  };
  json::Array Events;
  auto Add = [&](const std::string &Name, StringRef Kind, const Span &When,
                 json::Object Details) {
    Events.push_back(
        json::Object{{"ph", "X"},
                     {"name", toUTF8(Name)},
                     {"cat", Kind},
                     {"pid", sys::Process::getProcessId()},
                     {"tid", When.Lane},
                     {"ts", Microseconds(When.Start)},
                     {"dur", Microseconds(When.End.value_or(Clock::now())) -
                                 Microseconds(When.Start)},
                     {"args", std::move(Details)}});
  };
  if (!Spans.empty())
    Add("plan", "plan", {0, 0, Created, Spans.front().Start}, {});
  for (const Span &Each : Spans) {
    const Job &Work = Plan.jobs()[Each.Job];
    Add(title(Work), kindName(Work.Kind), Each, json::Object{{"id", Each.Job}});
  }
  return formatv("{0}\n",
                 json::Value(json::Object{{"traceEvents", std::move(Events)}}));
}

} // namespace offload

#include "driver/exec/report/Timeline.h"
#include "driver/graph/Print.h"
#include "support/files/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

void Timeline::start(JobID Job, bool IsExtra) {
  unsigned Lane = find(Lanes, std::nullopt) - Lanes.begin();
  Lanes.resize(std::max<size_t>(Lanes.size(), Lane + 1));
  Lanes[Lane] = Spans.size();
  SpansByJob.emplace(Job, Spans.size());
  Spans.push_back({Job, Lane, Clock::now()});
  Spans.back().IsExtra = IsExtra;
}

void Timeline::stop(JobID Job) {
  for (std::optional<size_t> &Open : Lanes) {
    if (Open && Spans[*Open].Job == Job) {
      Spans[*Open].End = Clock::now();
      Open.reset();
    }
  }
}

void Timeline::stopExtra(JobID Job) {
  for (std::optional<size_t> &Open : Lanes) {
    if (Open && Spans[*Open].Job == Job && Spans[*Open].IsExtra) {
      Spans[*Open].End = Clock::now();
      Open.reset();
    }
  }
}

void Timeline::divide(JobID Job, std::vector<StageMark> Marks) {
  if (!Marks.empty())
    Stages[Job] = std::move(Marks);
}

std::vector<Timeline::Span> Timeline::piecesOf(Span Whole) const {
  std::vector<Span> Pieces = {Whole};
  auto Marks = Stages.find(Whole.Job);
  if (Marks == Stages.end())
    return Pieces;
  for (const StageMark &Mark : Marks->second) {
    Clock::time_point At{Clock::duration(Mark.Time)};
    if (Mark.Stage == Pieces.back().Stage || (Whole.End && At >= *Whole.End))
      continue;
    if (At > Pieces.back().Start) {
      Pieces.back().End = Whole.Start = At;
      Pieces.push_back(Whole);
    }
    Pieces.back().Stage = Mark.Stage;
  }
  return Pieces;
}

std::vector<Timeline::Span> Timeline::spansOf(JobID Job) const {
  std::vector<Span> All;
  for (auto [ID, Place] : make_range(SpansByJob.equal_range(Job)))
    append_range(All, piecesOf(Spans[Place]));
  return All;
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
    const JobOutline &Work = Plan.nodes()[Each.Job];
    for (const Span &Piece : piecesOf(Each)) {
      json::Object Details{{"id", Piece.Job}};
      if (Work.Parent)
        Details["parent"] = *Work.Parent;
      if (Piece.IsExtra)
        Details["extra"] = true;
      if (Work.Kind == JobKind::Compile)
        Details["stage"] =
            Piece.Stage == CompileStage::Backend ? "backend" : "front end";
      Add(title(Work), kindName(Work.Kind), Piece, std::move(Details));
    }
  }
  return formatv("{0}\n",
                 json::Value(json::Object{{"traceEvents", std::move(Events)}}));
}

} // namespace offload

// Records when each job ran, for --offload-trace and for the progress line.

#ifndef OFFLOAD_DRIVER_EXEC_REPORT_TIMELINE_H
#define OFFLOAD_DRIVER_EXEC_REPORT_TIMELINE_H

#include "driver/exec/Supervisor.h"
#include "driver/graph/Graph.h"
#include <chrono>
#include <map>

namespace offload {

class Timeline {
public:
  using Clock = std::chrono::steady_clock;

  /// A stretch in which a job held a slot. One that waits for its late inputs
  /// has two.
  struct Span {
    JobID Job;
    /// The lowest number that no other running job had.
    unsigned Lane;
    Clock::time_point Start;
    std::optional<Clock::time_point> End;
    CompileStage Stage = CompileStage::FrontEnd;
    /// Whether the job has borrowed the slot, beside its own.
    bool IsExtra = false;

    Clock::duration length() const {
      return End.value_or(Clock::now()) - Start;
    }
  };

  void start(JobID Job, bool IsExtra = false);
  void stop(JobID Job);
  /// Ends only its extra spans.
  void stopExtra(JobID Job);
  /// Has the trace show a compile's stages as spans of their own.
  void divide(JobID Job, std::vector<StageMark> Marks);
  /// With the divisions.
  std::vector<Span> spansOf(JobID Job) const;
  /// The job that has been running for the longest, if any is.
  std::optional<JobID> oldestRunning() const;
  Clock::duration age() const { return Clock::now() - Created; }

  /// In the Trace Event format, which Perfetto opens.
  std::string toJson(const Graph &Plan) const;

private:
  std::vector<Span> piecesOf(Span Whole) const;

  Clock::time_point Created = Clock::now();
  std::vector<Span> Spans;
  std::multimap<JobID, size_t> SpansByJob;
  std::map<JobID, std::vector<StageMark>> Stages;
  /// For each lane, its open span.
  std::vector<std::optional<size_t>> Lanes;
};

} // namespace offload

#endif

// Runs actions on this machine.

#ifndef OFFLOAD_DRIVER_ACTION_LOCALRUNNER_H
#define OFFLOAD_DRIVER_ACTION_LOCALRUNNER_H

#include "driver/action/Action.h"
#include "driver/frontend/PartBackend.h"

namespace offload {

/// The parts that one runner gets must all have the same tools.
class LocalRunner : public ActionRunner {
public:
  /// Takes over a process to run a command, or returns its status.
  using Execute = std::function<int(const JobCommand &)>;

  /// Without \p Start, each command is another program.
  explicit LocalRunner(Execute Start = nullptr) : Start(std::move(Start)) {}

  /// It stops after an action that fails or has a message. A backend with a
  /// message has no result, since only its source can place that.
  ActionResults run(ArrayRef<Action> Actions) override;

  /// Why the last part has no result, or empty. That is no verdict on the part:
  /// its assembler may have been killed.
  std::string Fault;

private:
  std::optional<ActionResult> runOne(const ProgramRun &Program) const;
  std::optional<ActionResult> runOne(const BackendRun &Backend) const;
  std::optional<ActionResult> runOne(const PartRun &Part);
  std::optional<ActionResult> build(const LinkTools &Tools,
                                    const PartRun &Part);
  std::optional<ActionResult> build(const CompileTools &Tools,
                                    const PartRun &Part);

  Execute Start;
  std::optional<PartBuilder> Parts;
  std::optional<PartBackend> BackendParts;
};

} // namespace offload

#endif

// Turns the arguments of a step into a command line, and back. That line is
// --name=value and --name, then perhaps -- and another command.

#ifndef OFFLOAD_DRIVER_GRAPH_STEPOPTIONS_H
#define OFFLOAD_DRIVER_GRAPH_STEPOPTIONS_H

#include "driver/graph/Job.h"

namespace offload {

/// A value of the form KEY,PATH.
template <class T> struct Keyed {
  T Key;
  std::string Path;
};

/// Binds an option to a member of a step's arguments.
struct StepOption {
  /// Empty for the command after --.
  StringRef Name;
  std::variant<bool *, std::string *, std::optional<int> *, DeviceTarget *,
               Strings *, std::vector<size_t> *, std::vector<Keyed<size_t>> *,
               std::vector<Keyed<std::string>> *,
               std::vector<Keyed<DeviceTarget>> *, std::vector<Argument> *>
      Member;
  /// Whether the value is a file that the step reads or writes.
  Argument::Role Is = Argument::Literal;
  FileType Type = FileType::Code;
};
using StepOptions = std::vector<StepOption>;

/// A command that starts this program. Members that are false or empty are left
/// out.
std::vector<Argument> printOptions(StringRef Step, const StepOptions &Options);
/// \p Args follow --offload-step.
Error parseOptions(ArrayRef<Argument> Args, const StepOptions &Options);

/// The job's inputs and outputs are the files that \p Args name.
Job jobOfArguments(JobKind Kind, StringRef Unit, std::vector<Argument> Args);

template <class Step>
Job stepJob(JobKind Kind, StringRef Unit, Step Arguments) {
  return jobOfArguments(Kind, Unit,
                        printOptions(Step::Name, Arguments.options()));
}

template <class Step> Strings stepCommand(Step Arguments) {
  return stepJob(JobKind::Other, "", std::move(Arguments)).command();
}

} // namespace offload

#endif

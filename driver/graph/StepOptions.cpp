#include "driver/graph/StepOptions.h"
#include "support/process/Program.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

template <class T> static std::string textOf(const T &Value) {
  if constexpr (std::is_integral_v<T>)
    return std::to_string(Value);
  else if constexpr (std::is_same_v<T, DeviceTarget>)
    return Value.str();
  else
    return Value;
}

template <class T>
static void printMember(const StepOption &Option, const T &Value,
                        std::vector<Argument> &Args) {
  auto Add = [&](const std::string &Key, std::string Text) {
    Argument &New = Args.emplace_back(std::move(Text));
    New.Is = Option.Is;
    New.Type = Option.Type;
    if (!Option.Name.empty())
      (Option.Is == Argument::Literal ? New.Text : New.Prefix)
          .insert(0, "--" + Option.Name.str() + "=" + Key);
  };
  if constexpr (std::is_same_v<T, bool>) {
    if (Value)
      Args.emplace_back("--" + Option.Name.str());
  } else if constexpr (std::is_same_v<T, Argument>) {
    Args.push_back(Value);
  } else if constexpr (codec::Is<T, std::optional>) {
    if (Value)
      printMember(Option, *Value, Args);
  } else if constexpr (codec::Is<T, std::vector>) {
    if (Option.Name.empty() && !Value.empty())
      Args.emplace_back("--");
    for (const auto &Each : Value)
      printMember(Option, Each, Args);
  } else if constexpr (codec::Is<T, Keyed>) {
    Add(textOf(Value.Key) + ",", Value.Path);
  } else {
    Add("", textOf(Value));
  }
}

std::vector<Argument> printOptions(StringRef Step, const StepOptions &Options) {
  std::vector<Argument> Args = {ownPath(), (StepFlag + Step).str()};
  for (const StepOption &Each : Options)
    if (std::string *const *Text = std::get_if<std::string *>(&Each.Member);
        !Text || !(*Text)->empty())
      std::visit([&](const auto *Member) { printMember(Each, *Member, Args); },
                 Each.Member);
  return Args;
}

template <class T> static Error parseMember(StringRef Text, T &Value) {
  if constexpr (std::is_same_v<T, bool>) {
    Value = true;
  } else if constexpr (std::is_integral_v<T>) {
    if (!to_integer(Text, Value, 10))
      return createStringError("'" + Text + "' is not a number");
  } else if constexpr (std::is_same_v<T, DeviceTarget>) {
    return DeviceTarget::consume(Text).moveInto(Value);
  } else if constexpr (std::is_same_v<T, Keyed<DeviceTarget>>) {
    Error Problem = DeviceTarget::consume(Text).moveInto(Value.Key);
    Value.Path = Text;
    return Problem;
  } else if constexpr (codec::Is<T, Keyed>) {
    Value.Path = Text.split(',').second;
    return parseMember(Text.split(',').first, Value.Key);
  } else if constexpr (codec::Is<T, std::optional>) {
    return parseMember(Text, Value.emplace());
  } else if constexpr (codec::Is<T, std::vector>) {
    return parseMember(Text, Value.emplace_back());
  } else {
    Value = Text;
  }
  return Error::success();
}

Error parseOptions(ArrayRef<Argument> Args, const StepOptions &Options) {
  bool IsInCommand = false;
  for (const Argument &Each : Args) {
    std::string Word = Each.str();
    if (!IsInCommand && Word == "--") {
      IsInCommand = true;
      continue;
    }
    auto [Flag, Value] = IsInCommand
                             ? std::pair<StringRef, StringRef>("--", Word)
                             : StringRef(Word).split('=');
    auto Option = find_if(Options, [&](const StepOption &Known) {
      return "--" + Known.Name.str() == Flag;
    });
    if (Option == Options.end())
      return createStringError("unknown argument '" + Word + "'");
    // A command that becomes a subjob keeps the roles of its arguments.
    if (std::vector<Argument> *const *Command =
            std::get_if<std::vector<Argument> *>(&Option->Member))
      (*Command)->push_back(Each);
    else if (Error E = std::visit(
                 [&](auto *Member) { return parseMember(Value, *Member); },
                 Option->Member))
      return E;
  }
  return Error::success();
}

Job jobOfArguments(JobKind Kind, StringRef Unit, std::vector<Argument> Args) {
  Job Work{{.Kind = Kind, .Unit = Unit.str()}, {.Args = std::move(Args)}};
  for (const Argument &Each : Work.Args)
    if (Each.Is != Argument::Literal)
      (Each.Is == Argument::Input ? Work.Inputs : Work.Outputs)
          .push_back(Each.Text);
  return Work;
}

} // namespace offload

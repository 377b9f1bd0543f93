#include "driver/graph/Print.h"
#include "support/files/Text.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace offload {

/// \p Text in double quotes, with a backslash before each of \p Special.
static std::string quoted(StringRef Text, StringRef Special) {
  std::string Result = "\"";
  for (char C : Text) {
    if (Special.contains(C))
      Result += '\\';
    Result += C;
  }
  return Result + '"';
}

void printCommand(raw_ostream &Out, ArrayRef<std::string> Command, bool Quote) {
  // Unlike sys::printArg, this escapes the backquote, which sh would run.
  constexpr StringLiteral Special = "\"\\$`";
  std::string Line;
  for (const std::string &Arg : Command) {
    bool Plain = !Quote && !Line.empty() && !StringRef(Arg).contains(' ') &&
                 Arg.find_first_of(Special) == std::string::npos;
    Line += ' ' + (Plain ? Arg : quoted(Arg, Special));
  }
  Out << Line << '\n';
}

void printScript(raw_ostream &Out, const Graph &Plan, StringRef Prompt) {
  if (!Plan.Workspace.empty())
    printCommand(Out << Prompt, {"/bin/mkdir", "-p", Plan.Workspace}, true);
  for (JobID ID = 0; ID < Plan.nodes().size(); ++ID)
    printCommand(Out << Prompt, Plan.job(ID).command(), true);
  if (!Plan.Workspace.empty())
    printCommand(Out << Prompt, {"/bin/rm", "-r", Plan.Workspace}, true);
}

static json::Array toJson(ArrayRef<std::string> List) {
  return json::Array(map_range(List, toUTF8));
}

void printJson(raw_ostream &Out, const Graph &Plan) {
  json::OStream Json(Out, /*IndentSize=*/2);
  Json.object([&] {
    Json.attribute("version", 1);
    Json.attribute("workspace", toUTF8(Plan.Workspace));
    Json.attributeArray("jobs", [&] {
      for (JobID ID = 0; ID < Plan.nodes().size(); ++ID) {
        const Graph::Node &Each = Plan.nodes()[ID];
        Json.object([&] {
          Json.attribute("id", ID);
          Json.attribute("kind", kindName(Each.Kind));
          Json.attribute("unit", toUTF8(Each.Unit));
          Json.attribute("arch", toUTF8(Each.Arch));
          Json.attribute("command", toJson(Plan.job(ID).command()));
          Json.attribute("inputs", toJson(Each.Inputs));
          Json.attribute("late_inputs", toJson(Each.LateInputs));
          Json.attribute("outputs", toJson(Each.Outputs));
          Json.attribute("after", json::Array(Each.After));
          Json.attribute("late_after", json::Array(Each.LateAfter));
        });
      }
    });
  });
  Out << '\n';
}

std::string title(const JobOutline &Work) {
  return (kindName(Work.Kind) + (Work.Arch.empty() ? "" : " ") + Work.Arch +
          ": " + Work.Unit)
      .str();
}

void printDot(raw_ostream &Out, const Graph &Plan) {
  Out << "digraph plan {\n  rankdir=LR;\n  node [shape=box];\n";
  for (auto [ID, Each] : enumerate(Plan.nodes())) {
    Out << "  job" << ID << " [label=" << quoted(toUTF8(title(Each)), "\"\\")
        << "];\n";
    for (JobID Earlier : Each.After)
      Out << "  job" << Earlier << " -> job" << ID << ";\n";
    for (JobID Earlier : Each.LateAfter)
      Out << "  job" << Earlier << " -> job" << ID << " [style=dashed];\n";
  }
  Out << "}\n";
}

} // namespace offload

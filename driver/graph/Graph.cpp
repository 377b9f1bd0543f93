#include "driver/graph/Graph.h"

using namespace llvm;

namespace offload {

StringRef kindName(JobKind Kind) {
  switch (Kind) {
  case JobKind::Compile:
    return "compile";
  case JobKind::Assemble:
    return "assemble";
  case JobKind::Package:
    return "package";
  case JobKind::Bundle:
    return "bundle";
  case JobKind::Unbundle:
    return "unbundle";
  case JobKind::Join:
    return "join";
  case JobKind::Select:
    return "select";
  case JobKind::Split:
    return "split";
  case JobKind::Parts:
    return "parts";
  case JobKind::Optimize:
    return "optimize";
  case JobKind::DeviceLink:
    return "device-link";
  case JobKind::Verify:
    return "verify";
  case JobKind::Wrap:
    return "wrap";
  case JobKind::HostLink:
    return "host-link";
  case JobKind::Sever:
    return "sever";
  case JobKind::Archive:
    return "archive";
  case JobKind::Other:
    return "other";
  }
  llvm_unreachable("unknown job kind");
}

void Graph::add(Job Added) {
  JobID ID = Nodes.size();
  Node &New = Nodes.emplace_back(Node{std::move(Added)});

  for (JobID Next = ID; Next > 0 && Nodes[Next - 1].Unit == New.Unit; --Next)
    if (!New.Family.empty() && Nodes[Next - 1].Family == New.Family)
      New.Leader = Next - 1;

  auto Read = [&](ArrayRef<std::string> Paths, std::vector<JobID> &Edges) {
    for (const std::string &Path : Paths) {
      FileUse &Use = Files[Path];
      if (Use.Writer)
        Edges.push_back(*Use.Writer);
      Use.Readers.push_back(ID);
    }
  };
  Read(New.Inputs, New.After);
  Read(New.LateInputs, New.LateAfter);

  // Sources of one name share their -save-temps files, and passes share logs.
  for (const std::string &Path :
       concat<const std::string>(New.Outputs, New.SideOutputs)) {
    if (Path == "-" || Path == "/dev/null")
      continue;
    FileUse &Use = Files[Path];
    if (Use.Writer)
      New.After.push_back(*Use.Writer);
    append_range(New.After, Use.Readers);
    Use = {ID, {}};
  }

  for (std::vector<JobID> *Edges : {&New.After, &New.LateAfter}) {
    erase(*Edges, ID);
    sort(*Edges);
    Edges->erase(unique(*Edges), Edges->end());
  }
}

void Graph::addBatches(JobID Whole, ArrayRef<std::string> Arguments) {
  Nodes[Whole].BatchList.clear();
  Node Model = Nodes[Whole];
  Model.Outputs.clear();
  for (const std::string &Argument : Arguments) {
    Nodes[Whole].After.push_back(Nodes.size());
    Nodes.emplace_back(Model).Command.push_back(Argument);
  }
}

const Graph::Node *Graph::producer(StringRef Path) const {
  auto Found = Files.find(Path);
  if (Found == Files.end())
    return nullptr;
  std::optional<JobID> Writer = Found->second.Writer;
  return Writer ? &Nodes[*Writer] : nullptr;
}

} // namespace offload

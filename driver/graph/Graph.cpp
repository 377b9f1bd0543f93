#include "driver/graph/Graph.h"
#include <malloc.h>

using namespace llvm;

namespace offload {

/// Any number of jobs may write to these at once.
static bool isStream(StringRef Path) {
  return Path == "-" || Path == "/dev/null";
}

static auto fieldsOf(Graph::Node &N) {
  return std::tie(static_cast<JobOutline &>(N), N.After, N.LateAfter);
}

void Graph::compact() {
  StringRef Saved = StringRef(encode(Nodes)).copy(CommandMemory);
  Nodes = std::vector<Node>();
  Files = StringMap<FileUse>();
  // This joins the free pieces, so that what follows does not fill their gaps.
  ::malloc_trim(0);
  Nodes = std::move(*decode<std::vector<Node>>(Saved));
  Nodes.shrink_to_fit();
  for (auto [ID, Each] : enumerate(Nodes))
    for (const std::string &Path :
         concat<const std::string>(Each.Outputs, Each.SideOutputs))
      if (!isStream(Path))
        Files[Path].Writer = ID;
  ::malloc_trim(0);
}

void Graph::keep(const JobCommand &Command) {
  Commands.push_back(StringRef(encode(Command)).copy(CommandMemory));
}

Job Graph::job(JobID ID) const {
  return {Nodes[ID], *decode<JobCommand>(Commands[ID])};
}

void Graph::add(const Job &Added) {
  JobID ID = Nodes.size();
  Node &New = Nodes.emplace_back(Node{Added});
  keep(Added);

  for (JobID Next = ID;
       !New.Family.empty() && Next > 0 && Nodes[Next - 1].Unit == New.Unit;
       --Next) {
    if (Nodes[Next - 1].Family == New.Family) {
      New.ParsingJob = Next - 1;
      Nodes[Next - 1].Followers.push_back(ID);
    }
  }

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
    if (isStream(Path))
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

JobID Graph::addSubjob(JobID Parent, const Job &Added) {
  Node &New = Nodes.emplace_back(Node{Added});
  keep(Added);
  New.Unit = Nodes[Parent].Unit;
  New.Arch = Nodes[Parent].Arch;
  New.Target = Nodes[Parent].Target;
  New.Parent = Parent;
  return Nodes.size() - 1;
}

std::optional<JobID> Graph::producer(StringRef Path) const {
  auto Found = Files.find(Path);
  return Found == Files.end() ? std::nullopt : Found->second.Writer;
}

} // namespace offload

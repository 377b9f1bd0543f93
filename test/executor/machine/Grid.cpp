#include "test/executor/machine/Grid.h"
#include "test/executor/Report.h"
#include "test/executor/decode/Decode.h"
#include <list>

using namespace llvm;

namespace offload::executor {

Block::Block(Grid &Launched, Cluster &Group, Dim3 Index, unsigned Rank)
    : Launched(Launched), Group(Group), Index(Index), Rank(Rank),
      LiveThreads(Launched.Config.BlockShape.volume()) {
  for (unsigned First = 0; First < LiveThreads; First += WarpSize)
    Warps.emplace_back(
        *this, First / WarpSize,
        maskTrailingOnes<LaneMask>(std::min(LiveThreads - First, WarpSize)));
}

Grid::Grid(Device &Gpu, Launch Wanted)
    : Gpu(Gpu), Config(std::move(Wanted)), Number(++Gpu.Grids),
      Entry(codeOf(*Config.Kernel)),
      Shared{{"the reserved shared memory", layout::ReservedShared,
              layout::ReservedSharedSize},
             {"the dynamic shared memory", layout::DynamicShared,
              Config.DynamicShared}} {}

Dim3 Grid::clusters() const {
  Dim3 All = Config.GridShape, Each = clusterShape();
  return {All.X / Each.X, All.Y / Each.Y, All.Z / Each.Z};
}

uint64_t Grid::sharedAddress(const Declaration &Variable) {
  constexpr uint64_t Gap = 4096;
  if (Variable.Link == Linkage::Extern)
    return layout::DynamicShared;
  uint64_t &Address = SharedAddresses[&Variable];
  if (!Address) {
    Address = alignTo(NextShared, std::max(Variable.Align, Gap));
    NextShared = Address + Variable.Size + Gap;
    if (NextShared > layout::DynamicShared)
      refuse(Config.Kernel->name() + " has too many shared variables");
    Shared.push_back({Variable.Name, Address, Variable.Size});
  }
  return Address;
}

Frame &Grid::takeFrame(const Code &For) {
  std::vector<Frame *> &Free = FreeFrames[&For];
  if (Free.empty()) {
    size_t Slots = For.SlotNames.size();
    return Frames.emplace_back(
        Frame{&For, std::make_unique_for_overwrite<Lanes[]>(Slots),
              std::vector<SlotState>(Slots)});
  }
  Frame &Taken = *Free.back();
  Free.pop_back();
  return Taken;
}

void Grid::returnFrame(Frame &Done) {
  FreeFrames[Done.Running].push_back(&Done);
}

void Grid::startCluster(Cluster &Into, uint64_t Index) {
  Dim3 Shape = clusterShape();
  Into.Index = clusters().point(Index);
  for (unsigned Rank = 0; Rank < Shape.volume(); ++Rank) {
    Dim3 Within = Shape.point(Rank);
    Into.Blocks.emplace_back(*this, Into,
                             Dim3{Into.Index.X * Shape.X + Within.X,
                                  Into.Index.Y * Shape.Y + Within.Y,
                                  Into.Index.Z * Shape.Z + Within.Z},
                             Rank);
  }
}

bool Grid::runCluster(Cluster &Running) {
  while (true) {
    Warp::Outcome Most = Warp::Outcome::Idle;
    Warp *Unfinished = nullptr;
    for (Block &Each : Running.Blocks)
      for (Warp &Threads : Each.Warps) {
        Most = std::max(Most, Threads.run());
        if (Gpu.Fault != Status::Success)
          return false;
        if (Threads.Live && !Unfinished)
          Unfinished = &Threads;
      }
    if (!Unfinished)
      return true;
    if (Most == Warp::Outcome::OutOfTime)
      return false;
    if (Most == Warp::Outcome::Idle)
      Unfinished->failWaiting("not all threads reach this barrier: the others "
                              "wait elsewhere, or have exited");
  }
}

void Grid::runClusters() {
  uint64_t Blocks = uint64_t(device::Multiprocessors) *
                    occupancy(Gpu, *Config.Kernel, Config.BlockShape.volume(),
                              Config.DynamicShared);
  uint64_t Room = std::max<uint64_t>(Blocks / clusterShape().volume(), 1);
  uint64_t Started = 0, All = clusters().volume();
  std::list<Cluster> Resident;
  while ((Started < All || !Resident.empty()) && Gpu.Fault == Status::Success) {
    if (Started < All && Resident.size() < Room)
      startCluster(Resident.emplace_back(), Started++);
    Resident.remove_if([&](Cluster &Each) {
      return Gpu.Fault != Status::Success || runCluster(Each);
    });
  }
}

void Grid::run() {
  // This is grid_workspace in cooperative_groups/details/driver_abi.h.
  Allocation *Barrier = nullptr;
  if (Config.Cooperative) {
    Barrier = Gpu.Global.allocate(Allocation::Device, 2 * sizeof(uint32_t));
    if (!Barrier)
      refuse("there is not enough memory for a cooperative launch");
    std::memset(Barrier->Bytes, 0, Barrier->Size);
    Workspace = Barrier->Address;
  }
  runClusters();
  if (Barrier)
    Gpu.Global.release(*Barrier);
  Frames.clear();
  for (Launch &Child : concat<Launch>(Children.Launches, Children.TailLaunches))
    Grid(Gpu, std::move(Child)).run();
}

} // namespace offload::executor

#include "targets/generic/Regions.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"

using namespace llvm;

namespace regproof::targets {

using EdgeQuery = function_ref<RegionEdge(const MachineInstr &)>;

/// What is reached from the edges of kind \p From before any other edge, in the
/// direction that leads into the region.
static DenseSet<const MachineInstr *> flood(const MachineFunction &MF,
                                            EdgeQuery EdgeOf, RegionEdge From) {
  bool IsForward = From == RegionEdge::Opens;
  auto Step = [&](const MachineInstr &MI) {
    return IsForward ? MI.getNextNode() : MI.getPrevNode();
  };
  // A null instruction is the end of its block.
  SmallVector<std::pair<const MachineBasicBlock *, const MachineInstr *>> Work;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (EdgeOf(MI) == From)
        Work.push_back({&MBB, Step(MI)});

  DenseSet<const MachineInstr *> Reached;
  DenseSet<const MachineBasicBlock *> Entered;
  while (!Work.empty()) {
    auto [MBB, MI] = Work.pop_back_val();
    for (; MI && EdgeOf(*MI) == RegionEdge::None; MI = Step(*MI))
      Reached.insert(MI);
    if (MI)
      continue;
    for (const MachineBasicBlock *Next :
         IsForward ? MBB->successors() : MBB->predecessors())
      if (Entered.insert(Next).second)
        Work.push_back({Next, Next->empty() ? nullptr
                              : IsForward   ? &Next->instr_front()
                                            : &Next->instr_back()});
  }
  return Reached;
}

std::vector<const MachineInstr *> findEnclosed(const MachineFunction &MF,
                                               EdgeQuery EdgeOf) {
  DenseSet<const MachineInstr *> Opened = flood(MF, EdgeOf, RegionEdge::Opens),
                                 Closing =
                                     flood(MF, EdgeOf, RegionEdge::Closes);
  std::vector<const MachineInstr *> Enclosed;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (Opened.contains(&MI) && Closing.contains(&MI))
        Enclosed.push_back(&MI);
  return Enclosed;
}

} // namespace regproof::targets

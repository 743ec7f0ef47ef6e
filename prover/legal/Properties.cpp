// Properties of a function and its frame that no instruction shows, and that
// later passes act on.

#include "prover/legal/Checks.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule FrameChanged{"frame-changed", Policy::Kept,
                                    "the frame has lost a property"};
constexpr LegalityRule FunctionChanged{"function-changed", Policy::Kept,
                                       "the function has lost a property"};

/// Notes something that must stay, and whose \p Amount may only grow.
static void keep(Inspection &In, const LegalityRule &Rule, StringRef What,
                 hash_code Value, uint64_t Amount = 1) {
  if (Amount)
    In.raise({Rule, nullptr, hash_combine(What, Value), Amount, What});
}

/// Passes make, merge and drop spill slots, until the frame is laid out.
static void inspectObjects(Inspection &In) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  bool IsLaidOut = Frame.isCalleeSavedInfoValid();
  for (int I : seq(Frame.getObjectIndexBegin(), Frame.getObjectIndexEnd())) {
    bool IsFixed = Frame.isFixedObjectIndex(I);
    if (Frame.isDeadObjectIndex(I) ||
        (Frame.isSpillSlotObjectIndex(I) && !IsFixed && !IsLaidOut))
      continue;
    // MIR text does not keep the numbers of fixed objects, nor of those after a
    // dead one.
    hash_code Identity = IsFixed || IsLaidOut
                             ? hash_combine(IsFixed, Frame.getObjectOffset(I))
                             : hash_value(I);
    keep(In, FrameChanged, "the place, size, kind or alignment of an object",
         hash_combine(
             Identity, Frame.getObjectSize(I), Frame.getStackID(I),
             Frame.isSpillSlotObjectIndex(I), Frame.isImmutableObjectIndex(I),
             Frame.isAliasedObjectIndex(I), Frame.getObjectSSPLayout(I)),
         Frame.getObjectAlign(I).value());
  }
  for (int I : seq<int>(Frame.getLocalFrameObjectCount()))
    keep(In, FrameChanged, "the local offset of an object",
         hash_value(Frame.getLocalFrameObjectMap(I)));
}

static void inspectFrame(Inspection &In) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  keep(In, FrameChanged, "its alignment", 0, Frame.getMaxAlign().value());
  keep(In, FrameChanged, "its size",
       hash_combine(Frame.getStackSize(), Frame.getOffsetAdjustment()));
  keep(In, FrameChanged, "the size of its local block", 0,
       Frame.getLocalFrameSize());
  if (Frame.isMaxCallFrameSizeComputed())
    keep(In, FrameChanged, "its room for arguments", 0,
         Frame.getMaxCallFrameSize());
  if (Frame.hasStackProtectorIndex())
    keep(In, FrameChanged, "its stack protector",
         Frame.getStackProtectorIndex());
  for (const CalleeSavedInfo &Saved : Frame.getCalleeSavedInfo())
    keep(In, FrameChanged, "a saved register", Register(Saved.getReg()).id());

  // Each of these makes the prologue do more.
  std::pair<StringRef, bool> Demands[] = {
      {"that it has calls", Frame.hasCalls()},
      {"that code adjusts the stack", Frame.adjustsStack()},
      {"that code adjusts the stack unseen", Frame.hasOpaqueSPAdjustment()},
      {"that an object's size varies", Frame.hasVarSizedObjects()},
      {"that its address is taken", Frame.isFrameAddressTaken()},
      {"that the return address is taken", Frame.isReturnAddressTaken()},
      {"that it has a stack map", Frame.hasStackMap() || Frame.hasPatchPoint()},
      {"that it has variadic arguments",
       Frame.hasVAStart() || Frame.hasMustTailInVarArgFunc()}};
  for (auto [What, Holds] : Demands)
    keep(In, FrameChanged, What, 0, Holds);
  inspectObjects(In);
}

void inspectProperties(Inspection &In) {
  const MachineFunction &MF = In.MF;
  inspectFrame(In);
  keep(In, FunctionChanged, "its alignment", 0, MF.getAlignment().value());
  const FeatureBitset &Features = MF.getSubtarget().getFeatureBits();
  keep(In, FunctionChanged, "its subtarget's features",
       hash_value(StringRef(reinterpret_cast<const char *>(&Features),
                            sizeof(Features))));
  if (const MachineJumpTableInfo *Tables = MF.getJumpTableInfo();
      Tables && !Tables->isEmpty())
    keep(In, FunctionChanged, "the kind of its jump tables",
         Tables->getEntryKind());
  for (auto [Index, Entry] : enumerate(MF.getConstantPool()->getConstants()))
    keep(In, FunctionChanged, "the alignment of a pool entry", Index,
         Entry.getAlign().value());
}

} // namespace regproof::prover

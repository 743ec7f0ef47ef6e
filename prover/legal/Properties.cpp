// Properties of a function and its frame that no instruction shows, and that
// later passes act on.

#include "compat/Facts.h"
#include "prover/legal/Checks.h"
#include "targets/Description.h"
#include "targets/generic/Checks.h"
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"

using namespace llvm;

namespace regproof::prover {

constexpr LegalityRule FrameChanged{.Name = "frame-changed",
                                    .Is = Policy::Kept,
                                    .Clause = "the frame has lost a property",
                                    .LapsesAtLayout = true};
constexpr LegalityRule FunctionChanged{"function-changed", Policy::Kept,
                                       "the function has lost a property"};
constexpr LegalityRule NotesChanged{.Name = FunctionChanged.Name,
                                    .Is = FunctionChanged.Is,
                                    .Clause = FunctionChanged.Clause,
                                    .LapsesAtLayout = true};

constexpr LegalityRule NewObject{.Name = "frame-changed",
                                 .Is = Policy::Doubtful,
                                 .Clause =
                                     "a stack object has a new place, part or "
                                     "alignment, which it may not own",
                                 .LapsesAtLayout = true};
constexpr LegalityRule NewlySaved{.Name = "frame-changed",
                                  .Is = Policy::Doubtful,
                                  .Clause =
                                      "a register is newly listed as saved",
                                  .LapsesAtLayout = true};
constexpr LegalityRule UntrueNote{
    "frame-changed", Policy::Doubtful,
    "what the target has noted of the frame is not true"};
constexpr LegalityRule Outgrown{
    "frame-changed", Policy::Doubtful,
    "the frame has grown so much that the stack may not hold it", true};
constexpr LegalityRule BadBlock{
    "frame-changed", Policy::Unmodelled,
    "an object of the local block is misaligned, or overlaps another"};
constexpr LegalityRule RoleChanged{
    "function-changed", Policy::Fixed,
    "the landing pads or funclets are not those that they were"};

constexpr LegalityRule EntryRepeats{
    "function-changed", Policy::Doubtful,
    "a branch leads to the first block, where the prologue stands"};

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
    if (!IsFixed && !IsLaidOut && !Frame.isObjectPreAllocated(I)) {
      // The model has its size and alignment. These say less than the opposite.
      for (auto [Which, Holds] : enumerate(std::array{
               Frame.isImmutableObjectIndex(I), !Frame.isAliasedObjectIndex(I),
               Frame.getObjectSSPLayout(I) == MachineFrameInfo::SSPLK_None}))
        if (Holds)
          In.raise({NewObject, nullptr, hash_combine(Identity, Which)});
      continue;
    }
    // An object that has its place cannot gain alignment.
    if (IsFixed || IsLaidOut)
      In.raise({NewObject, nullptr,
                hash_combine(Identity, Frame.getObjectSize(I),
                             Frame.getObjectAlign(I).value())});
    keep(In, FrameChanged, "the place, size, kind or alignment of an object",
         hash_combine(
             Identity, Frame.getObjectSize(I), Frame.getStackID(I),
             Frame.isSpillSlotObjectIndex(I), Frame.isImmutableObjectIndex(I),
             Frame.isAliasedObjectIndex(I), Frame.getObjectSSPLayout(I)),
         Frame.getObjectAlign(I).value());
  }
  if (Frame.hasStackProtectorIndex())
    In.raise({NewObject});
}

static void inspectLocalBlock(Inspection &In) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  SmallVector<std::pair<int64_t, int64_t>> Extents{{0, 0}};
  bool IsSound = true;
  for (int Nth : seq<int>(Frame.getLocalFrameObjectCount())) {
    auto [Index, Offset] = Frame.getLocalFrameObjectMap(Nth);
    keep(In, FrameChanged, "the local offset of an object",
         hash_combine(Index, Offset));
    Extents.emplace_back(Offset, Offset + Frame.getObjectSize(Index));
    IsSound &= Index >= 0 && !Frame.isDeadObjectIndex(Index) &&
               -Offset <= Frame.getLocalFrameSize() &&
               commonAlignment(Frame.getLocalFrameMaxAlign(), Offset) >=
                   Frame.getObjectAlign(Index);
  }
  sort(Extents);
  for (auto [Lower, Upper] : zip(Extents, drop_begin(Extents)))
    IsSound &= Lower.second <= Upper.first && Upper.first <= 0;
  if (!IsSound && Frame.getUseLocalStackAllocationBlock() &&
      !Frame.isCalleeSavedInfoValid())
    In.raise({BadBlock});
}

/// Beyond a megabyte, a pass may let the frame grow only up to the next power
/// of two but one.
static void inspectSize(Inspection &In) {
  constexpr unsigned Least = 20;
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  uint64_t Bytes = Frame.getMaxAlign().value();
  for (int Index : seq(Frame.getObjectIndexEnd()))
    if (!Frame.isDeadObjectIndex(Index))
      Bytes = SaturatingAdd<uint64_t>(Bytes, Frame.getObjectSize(Index));
  unsigned Order = Log2_64(std::max(Bytes, Frame.getStackSize()));
  for (unsigned Each = Least; Each <= Order + 1; ++Each)
    In.raise({.Rule = Outgrown, .Key = Each, .IsPrecedent = Each > Order});
}

static void inspectFrame(Inspection &In) {
  const MachineFrameInfo &Frame = In.MF.getFrameInfo();
  keep(In, FrameChanged, "its alignment", 0, Frame.getMaxAlign().value());
  keep(In, FrameChanged, "that it is laid out", 0,
       Frame.isCalleeSavedInfoValid());
  keep(In, FrameChanged, "its size",
       hash_combine(Frame.getStackSize(), Frame.getOffsetAdjustment()));
  keep(In, FrameChanged, "the size of its local block", 0,
       Frame.getLocalFrameSize());
  keep(In, FrameChanged, "whether it keeps a frame pointer",
       compat::framePointerPolicy(Frame));
  if (Frame.isMaxCallFrameSizeComputed())
    keep(In, FrameChanged, "its room for arguments", 0,
         Frame.getMaxCallFrameSize());
  if (Frame.hasStackProtectorIndex())
    keep(In, FrameChanged, "its stack protector",
         Frame.getStackProtectorIndex());
  if (Frame.hasFunctionContextIndex())
    keep(In, FrameChanged, "its context for unwinding",
         Frame.getFunctionContextIndex());
  for (const CalleeSavedInfo &Saved : Frame.getCalleeSavedInfo()) {
    unsigned R = Register(Saved.getReg()).id();
    keep(In, FrameChanged, "a saved register", R);
    In.raise({NewlySaved, nullptr, R});
  }

  // Each of these makes the prologue do more.
  std::pair<StringRef, bool> Demands[] = {
      {"that it has calls", Frame.hasCalls()},
      {"that it has a tail call", Frame.hasTailCall()},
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
  inspectSize(In);
  inspectObjects(In);
  inspectLocalBlock(In);
}

static void refuse(Inspection &In, StringRef What) {
  In.raise({targets::NotModelled, nullptr, hash_value(What), 1, What});
}

static void inspectBlocks(Inspection &In) {
  if (!In.MF.empty() && !In.MF.front().pred_empty())
    In.raise({EntryRepeats});
  for (const MachineBasicBlock &MBB : In.MF) {
    if (unsigned Entries = MBB.hasAddressTaken() |
                           MBB.isInlineAsmBrIndirectTarget() << 1 |
                           compat::isContinuationTarget(MBB) << 2)
      keep(In, FunctionChanged, "a way into a block", Entries);
    if (unsigned Roles = MBB.isEHFuncletEntry() |
                         MBB.isCleanupFuncletEntry() << 1 |
                         MBB.isEHScopeEntry() << 2 | MBB.isEHPad() << 3)
      In.raise({RoleChanged, nullptr, Roles});
    if (!MBB.sameSection(&In.MF.front()))
      refuse(In, "it lies in several sections");
    if (MBB.getCallFrameSize())
      keep(In, NotesChanged, "the call frame that a block starts in",
           MBB.getCallFrameSize());
  }
}

/// The prologue is what keeps the caller's registers, if there is to be one.
static void inspectSaving(Inspection &In) {
  const MachineFunction &MF = In.MF;
  MCRegister Link = In.TRI.getRARegister();
  bool SavesLink =
      Link == In.TRI.getProgramCounter() || !In.TRI.isInAllocatableClass(Link);
  hash_code Saved = 0;
  for (const MCPhysReg *R = In.MRI.getCalleeSavedRegs(); R && *R; ++R) {
    Saved = hash_combine(Saved, *R);
    SavesLink |= In.TRI.regsOverlap(*R, Link);
  }
  keep(In, FunctionChanged, "its callee-saved registers", Saved);
  if (MF.getFunction().hasFnAttribute("interrupt") ||
      MF.getFunction().hasFnAttribute("no_caller_saved_registers") ||
      MF.getFunction().getCallingConv() == CallingConv::X86_INTR)
    refuse(In, "it must keep registers that no convention lists");
  if (MF.getFunction().hasFnAttribute("zero-call-used-regs") ||
      MF.getFunction().hasFnAttribute("cmse_nonsecure_entry"))
    refuse(In, "it clears registers as it returns");
  if (MF.getFunction().hasFnAttribute(Attribute::Naked))
    refuse(In, "it is naked");
  if (!SavesLink && any_of(MF, [](const MachineBasicBlock &MBB) {
        return MBB.isReturnBlock() && !MBB.back().isCall();
      }))
    refuse(In, "it returns through a register that it does not save");
  // An access through the stack pointer is not checked, and any other is.
  if (MF.getFunction().hasFnAttribute(Attribute::SanitizeMemTag))
    refuse(In, "its stack is tagged");
  if (MF.getFunction().hasFnAttribute(Attribute::SpeculativeLoadHardening))
    refuse(In, "it is hardened against speculation");
}

/// What the target has noted of the function, as far as MIR shows it.
static void inspectNotes(Inspection &In) {
  const MachineFunction &MF = In.MF;
  std::unique_ptr<yaml::MachineFunctionInfo> Info(
      MF.getTarget().convertFuncInfoToYAML(MF));
  SmallString<128> Text;
  if (raw_svector_ostream OS(Text); Info) {
    yaml::Output Out(OS);
    Out << Info;
  }
  bool IsLaidOut = MF.getFrameInfo().isCalleeSavedInfoValid();
  // By whether they are on the frame.
  std::array<hash_code, 2> Hashes{0, 0};
  for (StringRef Line : split(Text, '\n')) {
    StringRef Key = Line.split(':').first.trim();
    // A document without keys has other bounds.
    if (Key.ltrim("-.{} ").empty())
      continue;
    bool IsOnFrame = targets::matches(Key, In.Target.notesOnFrame());
    Hashes[IsOnFrame] = hash_combine(Hashes[IsOnFrame], Line);
    if (IsOnFrame && IsLaidOut && !In.Target.suitsFrame(MF, Line))
      In.raise({UntrueNote});
  }
  keep(In, In.Target.isGeneric() ? NotesChanged : FunctionChanged,
       "what its target has noted of it", Hashes[false]);
  keep(In, FunctionChanged, "what its target has noted of its frame",
       Hashes[true], IsLaidOut);
}

void inspectProperties(Inspection &In) {
  const MachineFunction &MF = In.MF;
  inspectFrame(In);
  inspectBlocks(In);
  inspectSaving(In);
  inspectNotes(In);
  keep(In, FunctionChanged, "the way that it unwinds",
       hash_combine(MF.callsUnwindInit(), MF.callsEHReturn(),
                    MF.hasEHFunclets(), MF.hasEHScopes(), MF.hasWinCFI(),
                    compat::hasContinuationTarget(MF)));
  keep(In, FunctionChanged, "that a call of it may return twice", 0,
       MF.exposesReturnsTwice());
  // Some passes go by the live-in lists even so.
  keep(In, FunctionChanged, "that its liveness is tracked", 0,
       In.MRI.tracksLiveness() && !In.Target.isGeneric());
  // A prologue takes its scratch registers from among the others.
  for (MCRegister R : make_first_range(In.MRI.liveins()))
    keep(In, FunctionChanged, "a register in which it has an argument", R.id());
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

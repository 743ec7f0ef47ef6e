#include "harness/tests/proofs/Interpreter.h"
#include <random>

using namespace llvm;
using namespace regproof::oracle;

namespace regproof::harness::test {

namespace {

struct Word {
  uint64_t Bits = 0, Undefined = 0;
};

struct Action {
  /// `w` for a plain write; `R` and `W` if volatile; `c` a call; `r` a return.
  char Kind;
  uint64_t Address;
  Word Data;
};

/// Bits of a register, of memory or of a spill slot, or else a number.
struct Storage {
  Word *Home = nullptr;
  unsigned Shift = 0, Width = 64;
  const Operand *Op = nullptr;
  std::optional<uint64_t> Address;
};

class Machine {
public:
  Machine(const Specimen &Of, unsigned Seed, unsigned NoiseSeed);
  /// Whether it reached a return without deciding anything on undefined bits.
  bool run();

  std::vector<Action> Actions;
  bool Guessed = false;

private:
  Word noise() { return {Noise(), ~0ULL}; }
  Word &cell(std::map<int64_t, Word> &Cells, int64_t Key);
  Storage locate(Reg R, unsigned SubReg, const Operand *Op = nullptr);
  Storage locate(const Operand &Op);
  Word address(ArrayRef<Operand> Ops);
  Word read(const Storage &From, unsigned Width);
  void write(const Storage &To, Word Value, unsigned Width);
  Word take(const Operand &Op);
  void copy(const Operand &Def, unsigned SubReg, Word Value);
  void renew(const Operand &Def);
  bool move(InstrId I);
  void compute(StringRef Stem, unsigned Width, ArrayRef<Storage> Places);
  bool holds(unsigned Code) const;
  void step(InstrId I);
  void enter(BlockId From, BlockId To);

  const Snapshot &S;
  const Specimen &Of;
  const Volatiles &Marked;
  unsigned Seed;
  std::mt19937_64 Noise;
  std::map<int64_t, Word> Registers, Slots;
  /// By address; every access is to aligned words.
  std::map<uint64_t, Word> Memory;
  /// The carry in bit 0, and zero in bit 1.
  Word Flags;
  bool IsVolatile = false;
};

} // namespace

static uint64_t mix(uint64_t A, uint64_t B) {
  A = (A ^ B * 0x9E3779B97F4A7C15) * 0xBF58476D1CE4E5B9;
  return A ^ A >> 29;
}

static Word low(Word W, unsigned Width) {
  uint64_t Mask = maskTrailingOnes<uint64_t>(Width);
  return {W.Bits & Mask, W.Undefined & Mask};
}

static void deposit(Word &Into, Word W, unsigned Shift, unsigned Width) {
  uint64_t Mask = maskTrailingOnes<uint64_t>(Width) << Shift;
  Into = {(Into.Bits & ~Mask) | (W.Bits << Shift & Mask),
          (Into.Undefined & ~Mask) | (W.Undefined << Shift & Mask)};
}

Word &Machine::cell(std::map<int64_t, Word> &Cells, int64_t Key) {
  return Cells.try_emplace(Key, noise()).first->second;
}

Storage Machine::locate(Reg R, unsigned SubReg, const Operand *Op) {
  const TargetRegisterInfo &TRI = *Of.Registers;
  if (R.isVirtual() && !Of.Assigned.empty())
    if (MCRegister Phys = Of.Assigned[R.virtualIndex()])
      R = Reg(Phys.id());
  Storage P{.Op = Op};
  if (R.isVirtual()) {
    P.Width = TRI.getRegSizeInBits(
        *TRI.getRegClass(S.VirtRegs[R.virtualIndex()].Class));
  } else {
    MCRegister Widest = R.id();
    for (MCRegister Super : TRI.superregs(R.id()))
      if (TRI.isSuperRegister(Widest, Super))
        Widest = Super;
    if (unsigned Index = TRI.getSubRegIndex(Widest, R.id()))
      std::tie(P.Shift, P.Width) =
          std::pair(TRI.getSubRegIdxOffset(Index), TRI.getSubRegIdxSize(Index));
    R = Reg(Widest.id());
  }
  if (SubReg)
    std::tie(P.Shift, P.Width) =
        std::pair(TRI.getSubRegIdxOffset(SubReg), TRI.getSubRegIdxSize(SubReg));
  P.Home = &cell(Registers, R.id());
  return P;
}

Storage Machine::locate(const Operand &Op) {
  return Op.reg() ? locate(Op.reg(), Op.SubReg, &Op) : Storage{.Op = &Op};
}

Word Machine::address(ArrayRef<Operand> Ops) {
  Word Base = read(locate(Ops[0]), 64), Index = read(locate(Ops[2]), 64);
  // An undefined bit can carry into all above it.
  uint64_t Unknown = Base.Undefined | Index.Undefined * Ops[1].Value;
  return {Base.Bits + Index.Bits * Ops[1].Value + Ops[3].Value,
          Unknown | -Unknown};
}

Word Machine::read(const Storage &From, unsigned Width) {
  if (From.Address) {
    if (IsVolatile)
      Actions.push_back({'R', *From.Address});
    // Calls and volatile reads see a world that changes.
    uint64_t Time = count_if(
        Actions, [&](const Action &A) { return IsVolatile && A.Kind != 'w'; });
    auto Known = Memory.find(*From.Address);
    return low(Known != Memory.end() && !IsVolatile
                   ? Known->second
                   : Word{mix(*From.Address + Time, Seed)},
               Width);
  }
  if (!From.Home)
    return low({uint64_t(From.Op->Value)}, Width);
  if (From.Op && From.Op->IsUndef && !From.Op->IsDef)
    return low(noise(), Width);
  return low(
      {From.Home->Bits >> From.Shift, From.Home->Undefined >> From.Shift},
      Width);
}

void Machine::renew(const Operand &Def) {
  if (Def.reg().isVirtual() && Def.IsUndef) {
    Storage Whole = locate(Def.reg(), 0);
    deposit(*Whole.Home, noise(), 0, Whole.Width);
  }
}

void Machine::write(const Storage &To, Word Value, unsigned Width) {
  if (To.Address) {
    Actions.push_back({IsVolatile ? 'W' : 'w', *To.Address,
                       Memory[*To.Address] = low(Value, Width)});
    return;
  }
  if (To.Op)
    renew(*To.Op);
  deposit(*To.Home, low(Value, Width), To.Shift,
          To.Op && Width == 32 ? 64 : Width);
}

/// What a copy carries: a 32-bit one keeps a top half only as far as it is
/// zero.
Word Machine::take(const Operand &Op) {
  Storage From = locate(Op);
  Word Value = read(From, From.Width == 32 ? 64 : From.Width);
  if (uint64_t Top = (Value.Bits | Value.Undefined) >> 32 << 32;
      From.Width == 32)
    Value = {Value.Bits & (Noise() | ~Top), Value.Undefined | Top};
  return Value;
}

void Machine::copy(const Operand &Def, unsigned SubReg, Word Value) {
  Storage To = locate(Def.reg(), SubReg ? SubReg : Def.SubReg);
  deposit(*To.Home, Value, To.Shift, To.Width == 32 ? 64 : To.Width);
}

bool Machine::move(InstrId I) {
  ArrayRef<Operand> Ops = S.operands(I);
  switch (S.Instrs[I].Is) {
  case Role::Copy: {
    Word Value = take(Ops[1]);
    renew(Ops[0]);
    copy(Ops[0], 0, Value);
    return true;
  }
  case Role::ImplicitDef:
    renew(Ops[0]);
    copy(Ops[0], 0, noise());
    return true;
  case Role::InsertSubreg:
  case Role::SubregToReg: {
    Word Part = take(Ops[2]);
    copy(Ops[0], 0, Ops[1].isReg() ? take(Ops[1]) : noise());
    copy(Ops[0], Ops[3].Value, Part);
    return true;
  }
  case Role::InlineAsm: {
    // It writes its result, and only then reads its input.
    copy(Ops[3], 0, noise());
    Word Input = read(locate(Ops[5]), 32);
    renew(Ops[3]);
    copy(Ops[3], 0,
         {mix(Input.Bits, 1), Input.Undefined ? ~0ULL : ~0ULL << 32});
    return true;
  }
  default:
    return S.Instrs[I].Is == Role::Kill || S.Instrs[I].Is == Role::Phi;
  }
}

bool Machine::holds(unsigned Code) const {
  if (Code < 2 || Code > 7)
    report_fatal_error("the interpreter knows only the unsigned conditions");
  return bool(Flags.Bits & Code / 2) != (Code & 1);
}

/// The result goes to the first place; the inputs are the last two.
void Machine::compute(StringRef Stem, unsigned Width,
                      ArrayRef<Storage> Places) {
  Word A = read(Places[Places.size() - 2], Width),
       B = read(Places.back(), Width);
  uint64_t Unknown = A.Undefined | B.Undefined;
  Word Result{0, Unknown ? ~0ULL : 0};
  if (Stem == "AND" || Stem == "TEST")
    Result = {A.Bits & B.Bits,
              Unknown & (A.Bits | A.Undefined) & (B.Bits | B.Undefined)};
  else if (Stem == "ADD")
    Result.Bits = A.Bits + B.Bits;
  else if (Stem == "SUB" || Stem == "CMP")
    Result.Bits = A.Bits - B.Bits;
  else if (Stem == "XOR" && Places[1].Op && Places[1].Op->IsUndef &&
           Places.back().Op && Places.back().Op->IsUndef &&
           Places[1].Home == Places.back().Home && Places.size() == 3)
    Result = {};
  else if (Stem == "XOR")
    Result.Bits = A.Bits ^ B.Bits;
  else if (Stem == "IMUL")
    Result.Bits = A.Bits * B.Bits;
  else if (Stem == "SHL")
    Result.Bits = A.Bits << B.Bits % 32;
  else
    report_fatal_error("the interpreter does not know " + Stem);

  Result = low(Result, Width);
  bool Borrow = (Stem == "SUB" || Stem == "CMP") && A.Bits < B.Bits;
  bool SetsFlags = is_contained({"SUB", "CMP", "TEST"}, Stem);
  Flags =
      SetsFlags ? Word{Borrow + 2U * !Result.Bits, Result.Undefined} : noise();
  if (Stem != "CMP" && Stem != "TEST")
    write(Places[0], Result, Width);
}

void Machine::step(InstrId I) {
  if (move(I))
    return;
  StringRef Form = S.Machine->OpcodeNames[S.Instrs[I].Opcode];
  ArrayRef<Operand> Ops =
      S.operands(I).take_until([](const Operand &Op) { return Op.IsImplicit; });
  if (S.Instrs[I].IsCall) {
    Word Argument = read(locate(S.operands(I)[4]), 32);
    Actions.push_back({'c', 0, Argument});
    for (auto &[R, Value] : Registers)
      if (Reg(R).isPhysical() && !S.Masks[Ops[1].Value]->preserves(Reg(R)))
        Value = noise();
    Flags = noise();
    uint64_t Calls =
        count_if(Actions, [](const Action &A) { return A.Kind == 'c'; });
    return copy(S.operands(I)[5], 0, {mix(Calls, Seed), ~0ULL << 32});
  }

  StringRef Stem = Form.take_while(isUpper);
  unsigned Width = 0;
  Form = Form.drop_front(Stem.size());
  Form.consumeInteger(10, Width);
  if (Stem == "LEA")
    return write(locate(Ops[0]), address(Ops.drop_front()), 32);
  unsigned MemoryAt = !Form.contains('m') ? NoId
                      : Form.starts_with("m")
                          ? 0
                          : Ops.size() - 5 - (Stem == "CMOV");
  SmallVector<Storage> Places;
  for (unsigned At = 0; At < Ops.size(); At += At == MemoryAt ? 5 : 1) {
    if (At != MemoryAt) {
      Places.push_back(locate(Ops[At]));
    } else if (Ops[At].Kind == OperandKind::FrameIndex) {
      Places.push_back(
          {&cell(Slots, Ops[At].Value), unsigned(Ops[At + 3].Value * 8)});
    } else {
      Word Pointer = address(Ops.drop_front(At));
      Guessed |= Pointer.Undefined != 0;
      Places.push_back({.Address = Pointer.Bits});
    }
  }

  IsVolatile = Marked.contains(I);
  if (Form == "r0") {
    Flags = noise();
    write(Places[0], {}, 32);
  } else if (Stem == "MOV") {
    write(Places[0], read(Places[1], Width), Width);
  } else if (Stem == "CMOV") {
    std::array Inputs{read(Places[1], Width), read(Places[2], Width)};
    Word Chosen = Inputs[holds(Ops.back().Value)];
    write(Places[0], {Chosen.Bits, Flags.Undefined ? ~0ULL : Chosen.Undefined},
          Width);
  } else {
    compute(Stem, Width, Places);
  }
}

void Machine::enter(BlockId From, BlockId To) {
  SmallVector<std::pair<const Operand *, Word>> Incoming;
  for (InstrId I : S.Blocks[To].instrs())
    for (unsigned At = 1;
         S.Instrs[I].Is == Role::Phi && At < S.operands(I).size(); At += 2)
      if (S.operands(I)[At + 1].Value == From)
        Incoming.push_back({&S.operands(I)[0], take(S.operands(I)[At])});
  for (auto [Def, Value] : Incoming)
    copy(*Def, 0, Value);
}

Machine::Machine(const Specimen &Of, unsigned Seed, unsigned NoiseSeed)
    : S(*Of.Subject->Code), Of(Of), Marked(Of.Marked), Seed(Seed),
      Noise(NoiseSeed), Flags(noise()) {
  for (auto [Id, Info] : enumerate(S.Machine->PhysRegs))
    if (is_contained({"rdi", "rsi", "rdx"}, Info.Name))
      Registers[Id] = {mix(Id, Seed) & ~3ULL << (Info.Name == "rdi" ? 8 : 0)};
}

bool Machine::run() {
  constexpr unsigned MaxBlocks = 60;
  BlockId B = 0;
  for (unsigned Entered = 0; Entered != MaxBlocks && B != S.Blocks.size();
       ++Entered) {
    BlockId Next = B + 1;
    for (InstrId I : S.Blocks[B].instrs()) {
      ArrayRef<Operand> Ops = S.operands(I);
      if (S.Instrs[I].IsReturn) {
        Actions.push_back({'r', 0, read(locate(Ops[1]), 32)});
        return !Guessed;
      }
      if (!S.Instrs[I].IsTerminator) {
        step(I);
        continue;
      }
      Guessed |= Ops.size() > 1 && Flags.Undefined;
      if (Ops.size() == 1 || holds(Ops[1].Value)) {
        Next = Ops[0].Value;
        break;
      }
    }
    if (Next != S.Blocks.size())
      enter(B, Next);
    B = Next;
  }
  return false;
}

/// Plain stores between two other actions may come in any order.
static void orderStores(std::vector<Action> &Actions) {
  for (unsigned End : seq<unsigned>(Actions.size()))
    for (unsigned At = End;
         At && Actions[At].Kind == 'w' && Actions[At - 1].Kind == 'w' &&
         Actions[At - 1].Address > Actions[At].Address;
         --At)
      std::swap(Actions[At - 1], Actions[At]);
}

bool behaveDifferently(const Specimen &Before, const Specimen &After,
                       unsigned Seed) {
  Machine Old(Before, Seed, 2 * Seed);
  Machine New(After, Seed, 2 * Seed + 1);
  if (!Old.run())
    return false;
  New.run();
  orderStores(Old.Actions);
  orderStores(New.Actions);
  return !std::ranges::equal(
      Old.Actions, New.Actions, [](const Action &A, const Action &B) {
        return A.Kind == B.Kind && A.Address == B.Address &&
               !((A.Data.Bits ^ B.Data.Bits) & ~A.Data.Undefined);
      });
}

} // namespace regproof::harness::test

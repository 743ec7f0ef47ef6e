#include "harness/tests/proofs/RandomFunction.h"
#include <random>

using namespace llvm;

namespace regproof::harness::test {

namespace {
class FunctionWriter {
public:
  explicit FunctionWriter(unsigned Seed) : Random(Seed) {}
  std::string run();

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }
  std::string &any() { return Live[below(Live.size())]; }
  std::string fresh() { return "%" + utostr(Registers++); }
  template <typename... Ts> void emit(const char *Format, const Ts &...Args) {
    Text += formatv(Format, Args...).str() + "\n";
  }
  template <typename... Ts>
  std::string define(StringRef Class, const char *Format, const Ts &...Args) {
    std::string R = fresh();
    Text += R + ":" + Class.str() + " = ";
    emit(Format, Args...);
    return R;
  }

  std::string load();
  void store(const std::string &Value, unsigned Word);
  std::string compute();
  void statements();
  void diamond();
  void loop();

  std::mt19937 Random;
  std::string Text;
  /// The 32-bit values that the code may use here.
  std::vector<std::string> Live;
  unsigned Registers = 1, Blocks = 1, Current = 0;
};
} // namespace

constexpr const char *DeadFlags = ", implicit-def dead $eflags";

std::string FunctionWriter::load() {
  StringRef Volatile = below(4) ? "" : "volatile ";
  return define(
      "gr32",
      "MOV32rm %0, 1, $noreg, {0}, $noreg :: ({1}load (s32) from %ir.p + {0})",
      below(16) * 4, Volatile);
}

void FunctionWriter::store(const std::string &Value, unsigned Word) {
  emit("MOV32mr %0, 1, $noreg, {0}, $noreg, {1} :: ({2}store (s32) into %ir.p "
       "+ {0})",
       Word * 4, Value, below(4) ? "" : "volatile ");
}

std::string FunctionWriter::compute() {
  std::string A = any(), B = any();
  switch (below(12)) {
  case 0:
    return below(2) ? define("gr32", "MOV32ri {0}", below(1000))
                    : define("gr32", "MOV32r0 implicit-def dead $eflags");
  case 1:
    return define("gr32", "COPY {0}", A);
  case 2:
    return define("gr32", "ADD32ri {0}, {1}{2}", A, below(100) + 1, DeadFlags);
  case 3:
    return define("gr32", "SHL32ri {0}, {1}{2}", A, below(3) + 1, DeadFlags);
  case 4: {
    emit("CMP32rr {0}, {1}, implicit-def $eflags", any(), A);
    return define("gr32", "CMOV32rr {0}, {1}, {2}, implicit $eflags", A, B,
                  2 + below(4));
  }
  case 5: {
    std::string Byte = define("gr8", "COPY {0}.sub_8bit", B);
    return define("gr32", "INSERT_SUBREG {0}, {1}, %subreg.sub_8bit", A, Byte);
  }
  case 6: {
    // The top bits are undefined until the mask clears them.
    std::string Byte = define("gr8", "COPY {0}.sub_8bit", A);
    std::string Junk = define("gr32", "IMPLICIT_DEF");
    std::string Wide =
        define("gr32", "INSERT_SUBREG {0}, {1}, %subreg.sub_8bit", Junk, Byte);
    return define("gr32", "AND32ri {0}, 255{1}", Wide, DeadFlags);
  }
  case 7: {
    std::string R = fresh();
    emit("INLINEASM &\"\", 0, 11, def early-clobber {0}:gr32, 9, {1}", R, A);
    return R;
  }
  case 8:
    return load();
  default:
    return define("gr32", "{0}32rr {1}, {2}{3}",
                  std::array{"ADD", "ADD", "SUB", "XOR", "IMUL"}[below(5)], A,
                  B, DeadFlags);
  }
}

void FunctionWriter::statements() {
  for (unsigned Left = 1 + below(5); Left; --Left) {
    unsigned Kind = below(12);
    if (Kind == 0) {
      emit("$edi = COPY {0}", any());
      emit("CALL64pcrel32 @callee, csr_64, implicit $rsp, implicit $ssp, "
           "implicit $edi, implicit-def $eax");
      std::string Result = define("gr32", "COPY $eax");
      any() = Result;
    } else if (Kind == 1) {
      std::string Value = any();
      store(Value, below(16));
    } else if (Kind == 2) {
      std::string Low = define("gr32", "ADD32ri {0}, 7{1}", any(), DeadFlags);
      std::string Wide =
          define("gr64", "SUBREG_TO_REG 0, {0}, %subreg.sub_32bit", Low);
      emit("MOV64mr %0, 1, $noreg, 256, $noreg, {0} :: (store (s64) into %ir.p "
           "+ 256)",
           Wide);
    } else {
      std::string Result = compute();
      any() = Result;
    }
  }
}

void FunctionWriter::diamond() {
  unsigned Head = Current, Then = Blocks++, Join = Blocks++;
  std::string Junk = define("gr32", "IMPLICIT_DEF"), Tested = any();
  emit("TEST32ri {0}, {1}, implicit-def $eflags", Tested, 1 << below(6));
  emit("JCC_1 %bb.{0}, {1}, implicit $eflags; JMP_1 %bb.{2}; bb.{2}:", Join,
       4 + below(2), Then);
  std::vector<std::string> Skipped = Live;
  statements();
  emit("JMP_1 %bb.{0}; bb.{0}:", Current = Join);
  auto Merge = [&](const std::string &Old, const std::string &New) {
    return define("gr32", "PHI {0}, %bb.{1}, {2}, %bb.{3}", Old, Head, New,
                  Then);
  };
  std::string Partial = Merge(Junk, any());
  for (auto [Old, New] : zip(Skipped, Live))
    if (Old != New)
      New = Merge(Old, New);
  store(Partial, 40 + below(8));
}

void FunctionWriter::loop() {
  unsigned Entry = Current, Body = Blocks++, Exit = Blocks++;
  std::string Trips = define("gr32", "AND32ri {0}, 3{1}", any(), DeadFlags);
  emit("JMP_1 %bb.{0}; bb.{0}:", Body);
  std::vector<std::string> Initial = Live;
  for (std::string &Value : Live)
    Value = fresh();
  std::vector<std::string> Phis = Live;
  std::string Counter = fresh(), Above = std::exchange(Text, "");

  statements();
  std::string Left =
      define("gr32", "SUB32ri {0}, 1, implicit-def $eflags", Counter);
  emit("JCC_1 %bb.{0}, 3, implicit $eflags; JMP_1 %bb.{1}; bb.{1}:", Body,
       Current = Exit);
  std::string Inside = std::exchange(Text, Above);
  // Two values change places on the way round.
  std::vector<std::string> Next = Live;
  std::swap(Next.front(), Next[below(Next.size())]);
  Phis.push_back(Counter);
  Initial.push_back(Trips);
  Next.push_back(Left);
  for (auto [Phi, First, Again] : zip(Phis, Initial, Next))
    emit("{0}:gr32 = PHI {1}, %bb.{2}, {3}, %bb.{4}", Phi, First, Entry, Again,
         Body);
  Text += Inside;
}

std::string FunctionWriter::run() {
  emit("liveins: $rdi, $esi, $edx; %0:gr64 = COPY $rdi");
  Live = {define("gr32", "COPY $esi"), define("gr32", "COPY $edx")};
  for (unsigned More = 2 + below(16); More; --More)
    Live.push_back(load());
  for (unsigned Regions = 2 + below(2); Regions; --Regions) {
    statements();
    if (below(2))
      diamond();
    else
      loop();
  }
  for (auto [Index, Value] : enumerate(Live))
    store(Value, 16 + Index);
  emit("$eax = COPY {0}; RET 0, $eax", any());
  return Text;
}

std::string randomFunction(unsigned Seed) { return FunctionWriter(Seed).run(); }

} // namespace regproof::harness::test

#include "harness/proof/RunText.h"
#include "execute/finish/Places.h"
#include "harness/proof/Explain.h"
#include "oracle/snapshot/Printer.h"

using namespace llvm;
using namespace regproof::execute;

namespace regproof::harness {

static std::string hex(uint64_t Value) { return printBits(APInt(64, Value)); }

static std::string nameOf(uint64_t Address, const ExperimentResult &Found) {
  auto It = Found.Globals.find(alignDown(Address, addresses::PageSize));
  if (It == Found.Globals.end())
    return hex(Address);
  return "@" + It->second +
         (Address == It->first ? "" : " + " + utostr(Address - It->first));
}

static std::string nameOf(RegisterSlice S, ArrayRef<RegisterSlice> Beside,
                          const ProofSubject &Code) {
  std::string Name = oracle::printReg(*Code.Code, oracle::Reg(S.Register));
  if (count_if(Beside, [&](RegisterSlice Other) {
        return Other.Register == S.Register;
      }) > 1)
    Name += formatv("[{0}..{1}]", S.FirstBit, S.FirstBit + 8 * S.Size - 1);
  return Name;
}

static std::string describe(const RunEvent &E, const ExperimentResult &Found) {
  switch (E.Is) {
  case RunEvent::Call:
  case RunEvent::TailCall:
    return "calls " + nameOf(E.Target, Found);
  case RunEvent::Return:
    return "returns";
  case RunEvent::DeadEnd:
    return "comes to unreachable code";
  case RunEvent::Fault:
    return "faults" + (E.Target ? " at " + hex(E.Target) : "");
  case RunEvent::Spin:
  case RunEvent::TimeOut:
  case RunEvent::Cut:
    return "does not end";
  }
  llvm_unreachable("an event of no kind");
}

std::string describeDifference(const ExperimentResult &Found,
                               const ProofSubject &Before) {
  const RunDifference &D = *Found.Difference;
  std::string When =
      D.Event ? formatv("after {0} call{1}, ", D.Event, D.Event == 1 ? "" : "s")
                    .str()
              : "";
  if (D.Of.Is == Sight::Control)
    return When + "it " + describe(D.Before, Found) + " before, and " +
           describe(D.After, Found) + " after";
  std::string What = D.Of.Is == Sight::StackPointer ? "the stack pointer"
                     : D.Of.Is == Sight::StackArgument
                         ? "the stack argument at offset " + utostr(D.Of.At)
                     : D.Of.Is == Sight::Store
                         ? "the word at " + nameOf(D.Of.At, Found)
                         : nameOf(D.Of.Slice, D.Before.Shown.slices(), Before);
  std::string Where = D.Before.Is == RunEvent::Return
                          ? ""
                          : ", when it " + describe(D.Before, Found);
  return When + What + " is " + hex(D.BeforeValue) + " before and " +
         hex(D.AfterValue) + " after" + Where;
}

std::string describeInput(const ExperimentResult &Found,
                          const ProofSubject &Before) {
  SliceList Given;
  Places Where(*Before.Bits, Before.Runnable->processor().Driver.Frame);
  for (oracle::LiveIn In : Before.Code->Blocks.front().LiveIns)
    Where.addTo(Given, In.Register.id());
  ArrayRef Slices = Given.slices();

  std::vector<std::string> Items;
  for (RegisterSlice S : Slices)
    Items.push_back(nameOf(S, Slices, Before) + " = " +
                    hex(Found.Entry.valueOf(S)));
  for (auto [Address, Word] : Found.Memory)
    Items.push_back("[" + nameOf(Address, Found) + "] = " + hex(Word));
  for (auto [Callee, Result] : Found.CallResults)
    Items.push_back(nameOf(Callee, Found) + "() = " + hex(Result));
  return Items.empty() ? "none" : abridge(Items, ", ");
}

} // namespace regproof::harness

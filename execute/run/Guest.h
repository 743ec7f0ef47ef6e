// The process that runs an image, on this processor or under qemu-user, as a
// debugger would see it. It stands still in the driver's signal handler, except
// during resume().

#ifndef REGPROOF_EXECUTE_RUN_GUEST_H
#define REGPROOF_EXECUTE_RUN_GUEST_H

#include "execute/run/Image.h"
#include "host/Child.h"
#include "host/MemoryFile.h"
#include "llvm/ADT/DenseSet.h"

namespace regproof::execute {

class Guest {
public:
  static constexpr unsigned MaxPages = 256;

  /// \p Program must outlive the result.
  static llvm::Expected<std::unique_ptr<Guest>> start(const Image &Program);
  ~Guest();

  struct Stop {
    /// 0 if the process has ended.
    int Signal;
    /// What it could not access.
    uint64_t Address;
  };
  /// Runs until the next signal. SIGPROF comes after a tick of CPU time.
  Stop resume();
  /// Why it has ended.
  std::string lastWords() const;

  /// Gives all registers, seen or not, the values that the driver had.
  void reset();
  RegisterBytes registers() const;
  void setRegisters(const RegisterBytes &All);
  uint64_t programCounter() const {
    return word(Frame + Layout.ProgramCounter);
  }
  void jump(uint64_t Address);
  uint64_t stackPointer() const { return word(Frame + Layout.StackPointer); }
  void setStackPointer(uint64_t To) {
    setWord(Frame + Layout.StackPointer, To);
  }

  /// Puts page \p Index of MaxPages at \p Address, and returns its bytes.
  uint8_t *map(unsigned Index, uint64_t Address);
  void unmap(uint64_t Address);

  /// Puts a trap at \p Address in the code, or takes it away.
  void setTrap(uint64_t Address, bool IsSet);
  bool hasTrap(uint64_t Address) const { return Traps.contains(Address); }

private:
  explicit Guest(const Image &Program);
  llvm::Error shareMemory();
  llvm::Error launch();
  std::chrono::nanoseconds timeUsed() const;
  bool answersWithin(std::chrono::nanoseconds Limit) const;
  Stop await();
  void call(unsigned Number, std::initializer_list<uint64_t> Arguments);
  void callMap(AddressRange Range, int Protection, uint64_t Offset);
  void listSetUp();
  uint64_t word(const uint8_t *At) const;
  void setWord(uint8_t *At, uint64_t To) const;
  /// Null unless \p Size bytes at \p Address are shared.
  uint8_t *shared(uint64_t Address, uint64_t Size) const;
  template <typename Visitor> void forEachRegister(Visitor Visit) const;

  const Image &Program;
  const Processor &On;
  const targets::SignalFrame &Layout;
  host::MemoryFile Memory, Log;
  /// All of Memory: what is shared, the pages, and the code.
  llvm::MutableArrayRef<uint8_t> Bytes;
  int Socket = -1;
  std::optional<host::Child> Process;
  clockid_t Clock = 0;

  uint8_t *Frame = nullptr, *Vectors = nullptr;
  std::vector<uint8_t> FirstFrame;
  uint8_t *NextCommand = nullptr;
  llvm::DenseSet<uint64_t> Traps;
  /// An emulator must be told of them, or it runs its old translation.
  llvm::DenseSet<uint64_t> PatchedPages;
};

} // namespace regproof::execute

#endif

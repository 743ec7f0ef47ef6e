#include "targets/Drivers.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace regproof::targets {

constexpr StringRef X86Driver = R"(
.macro registers action
  .set n, 0
  .irp r, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15
    .if n != 4
      \action movq, %\r, (general + 8 * n)
    .endif
    .set n, n + 1
  .endr
  .irp r, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    \action movups, %xmm\r, (vectors + 16 * \r)
  .endr
.endm
.macro get move, register, offset
  \move record + \offset, \register
.endm
.macro put move, register, offset
  \move \register, record + \offset
.endm
.macro transfer number, file
  movl $\number, %eax
  movl $\file, %edi
  movl $record, %esi
  movl $record_size, %edx
  syscall
.endm
_start:
  transfer 0, 0
  testq %rax, %rax
  jle 1f
  movl $record, %esp
  movl record + function, %eax
  movq functions(,%rax,8), %rax
  movq %rax, record + function
  pushq record + flags
  popfq
  registers get
  callq *record + function
  registers put
  pushfq
  popq record + flags
  transfer 1, 1
  jmp _start
1:
  transfer 60, 0
)";

constexpr StringRef I386Driver = R"(
.macro registers action
  .set n, 0
  .irp r, eax,ecx,edx,ebx,esp,ebp,esi,edi
    .if n != 4
      \action movl, %\r, (general + 8 * n)
    .endif
    .set n, n + 1
  .endr
  .irp r, 0,1,2,3,4,5,6,7
    \action movups, %xmm\r, (vectors + 16 * \r)
  .endr
.endm
.macro get move, register, offset
  \move record + \offset, \register
.endm
.macro put move, register, offset
  \move \register, record + \offset
.endm
.macro transfer number, file
  movl $\number, %eax
  movl $\file, %ebx
  movl $record, %ecx
  movl $record_size, %edx
  int $0x80
.endm
_start:
  transfer 3, 0
  testl %eax, %eax
  jle 1f
  movl $record, %esp
  movl record + function, %eax
  movl functions(,%eax,4), %eax
  movl %eax, record + function
  pushl record + flags
  popfl
  registers get
  calll *record + function
  registers put
  pushfl
  popl record + flags
  transfer 4, 1
  jmp _start
1:
  transfer 1, 0
)";

constexpr StringRef AArch64Driver = R"(
.macro registers move
  .irp r, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29
    \move x\r, [x30, #general + 8 * \r]
  .endr
  .irp r, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    \move q\r, [x30, #vectors + 16 * \r]
  .endr
.endm
.macro transfer number, file
  mov x8, #\number
  mov x0, #\file
  adrp x1, record
  mov x2, #record_size
  svc #0
.endm
_start:
  transfer 63, 0
  cmp x0, #0
  b.le 1f
  adrp x30, record
  mov sp, x30
  ldr w0, [x30, #function]
  adr x1, functions
  ldr x0, [x1, x0, lsl #3]
  str x0, [x30, #function]
  ldr x0, [x30, #flags]
  msr nzcv, x0
  registers ldr
  ldr x30, [x30, #function]
  blr x30
  adrp x30, record
  registers str
  mrs x0, nzcv
  str x0, [x30, #flags]
  transfer 64, 1
  b _start
1:
  transfer 93, 0
)";

/// In Thumb2, which every processor among our targets has.
constexpr StringRef ARMDriver = R"(
.syntax unified
.thumb
.fpu vfpv2
.macro address register, symbol
  movw \register, :lower16:\symbol
  movt \register, :upper16:\symbol
.endm
.macro registers move
  .irp r, 0,1,2,3,4,5,6,7,8,9,10,11,12
    \move r\r, [lr, #general + 8 * \r]
  .endr
  .irp r, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
    v\move d\r, [lr, #vectors + 16 * \r]
  .endr
.endm
.macro transfer number, file
  movs r7, #\number
  movs r0, #\file
  address r1, record
  movw r2, #record_size
  svc #0
.endm
.thumb_func
_start:
  transfer 3, 0
  cmp r0, #0
  ble 1f
  address lr, record
  mov sp, lr
  ldr r0, [lr, #function]
  address r1, functions
  ldr r0, [r1, r0, lsl #2]
  str r0, [lr, #function]
  ldr r0, [lr, #flags]
  msr apsr_nzcvq, r0
  registers ldr
  ldr lr, [lr, #function]
  blx lr
  address lr, record
  registers str
  mrs r0, apsr
  str r0, [lr, #flags]
  transfer 4, 1
  b _start
1:
  transfer 1, 0
)";

Driver driverFor(const Triple &TT) {
  static constexpr unsigned X86Flags[] = {7, 6, 0, 11, 2};
  static constexpr unsigned ARMFlags[] = {31, 30, 29, 28};
  if (TT.getArch() == Triple::x86_64)
    return {X86Driver, "qemu-x86_64 -cpu max", X86Flags, 0xffef, 0xffff};
  if (TT.isX86())
    return {I386Driver, "qemu-i386 -cpu max", X86Flags, 0xef, 0xff};
  if (TT.isAArch64())
    return {AArch64Driver, "qemu-aarch64", ARMFlags, 0x3fffffff, 0xffffffff};
  return {ARMDriver, TT.isArmMClass() ? "qemu-arm -cpu cortex-m55" : "qemu-arm",
          ARMFlags,  0x1fff,
          0xffff,    TT.isArmMClass() ? "" : "+neon"};
}

} // namespace regproof::targets

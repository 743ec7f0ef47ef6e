/* The driver for RISC-V, whose registers have `word` bytes. See targets/Driver.h. */

.macro move_word verb, register, index, base
  .if word == 8
    \verb\()d \register, \index * 8(\base)
  .else
    \verb\()w \register, \index * 4(\base)
  .endif
.endm
.macro system number
  li a7, \number
  ecall
  bltz a0, .Lexit
.endm
regproof_start:
  li tp, thread
  li a0, shared
  li a1, shared_size
  li a2, 3
  li a3, 0x11
  li a4, 3
  li a5, 0
  system 222 /* mmap */
  j .Llist
regproof_handler:
  li a3, shared
  .irp index, 0, 1, 2
    move_word s, a\index, \index, a3
  .endr
  mv a1, a3
  li a2, 1
  li a0, 0
  system 64 /* write */
  li a0, 0
  system 63 /* read */
  beqz a0, .Lexit
.Llist:
  li s1, commands
.Lnext:
  move_word l, a7, 0, s1
  beqz a7, .Ltrap
  addi s1, s1, word
  .irp index, 0, 1, 2, 3, 4, 5
    move_word l, a\index, \index, s1
  .endr
  addi s1, s1, 6 * word
  ecall
  bgez a0, .Lnext
.Lexit:
  li a7, 94
  ecall
.Ltrap:
  unimp

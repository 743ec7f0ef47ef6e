/* The driver for AArch64. See targets/Driver.h. */

.macro system number
  mov x8, #\number
  svc #0
  tbnz x0, #63, .Lexit
.endm
.p2align 2
regproof_start:
  ldr x0, =thread
  msr tpidr_el0, x0
  ldr x0, =shared
  ldr x1, =shared_size
  mov x2, #3
  mov x3, #0x11
  mov x4, #3
  mov x5, #0
  system 222 /* mmap */
  b .Llist
regproof_handler:
  ldr x3, =shared
  stp x0, x1, [x3]
  str x2, [x3, #16]
  mov x1, x3
  mov x2, #1
  mov x0, #0
  system 64 /* write */
  mov x0, #0
  system 63 /* read */
  cbz x0, .Lexit
.Llist:
  ldr x19, =commands
.Lnext:
  ldr x8, [x19], #8
  cbz x8, .Ltrap
  ldp x0, x1, [x19], #16
  ldp x2, x3, [x19], #16
  ldp x4, x5, [x19], #16
  svc #0
  tbz x0, #63, .Lnext
.Lexit:
  mov x8, #94
  svc #0
.Ltrap:
  udf #0
.ltorg

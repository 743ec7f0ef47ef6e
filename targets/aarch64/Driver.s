/* The driver for AArch64. See targets/Driver.h. */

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

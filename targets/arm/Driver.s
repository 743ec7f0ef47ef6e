/* The driver for ARM, in Thumb2, which all processors among our targets
   have. See targets/Driver.h. */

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

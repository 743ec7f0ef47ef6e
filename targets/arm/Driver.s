/* The driver for ARM, in the Thumb that every processor since Armv4T has. See
   targets/Driver.h. */

.syntax unified
.thumb
.macro system number
  movs r7, #\number
  svc #0
  cmp r0, #0
  blt .Lexit
.endm
.p2align 2
.thumb_func
regproof_start:
  ldr r0, =thread
  ldr r7, =0xf0005 /* set_tls */
  svc #0
  ldr r0, =shared
  ldr r1, =shared_size
  movs r2, #3
  movs r3, #0x11
  movs r4, #3
  movs r5, #0
  system 192 /* mmap2 */
  b .Llist
.thumb_func
regproof_handler:
  ldr r3, =shared
  stm r3!, {r0-r2}
  ldr r1, =shared
  movs r2, #1
  movs r0, #0
  system 4 /* write */
  movs r0, #0
  system 3 /* read */
  beq .Lexit
.Llist:
  ldr r6, =commands
.Lnext:
  ldm r6!, {r7}
  cmp r7, #0
  beq .Ltrap
  ldm r6!, {r0-r5}
  svc #0
  cmp r0, #0
  bge .Lnext
.Lexit:
  movs r7, #248
  svc #0
.Ltrap:
  udf #0
.ltorg

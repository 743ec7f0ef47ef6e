/* The driver for i386. See targets/Driver.h. */

.att_syntax
.macro system number
  movl $\number, %eax
  int $0x80
  cmpl $-4096, %eax
  ja .Lexit
.endm
regproof_start:
  movl $shared, %ebx
  movl $shared_size, %ecx
  movl $3, %edx
  movl $0x11, %esi
  movl $3, %edi
  xorl %ebp, %ebp
  system 192 /* mmap2 */
  /* A user_desc for any free entry: 32 bits, with its limit in pages. */
  .irp field, 0x51,0xfffff,thread,-1
    pushl $\field
  .endr
  movl %esp, %ebx
  system 243 /* set_thread_area */
  popl %eax
  leal 3(,%eax,8), %eax
  movw %ax, %gs
  jmp .Llist
regproof_handler:
  popl %eax
  .irp offset, 0,4,8
    movl \offset(%esp), %eax
    movl %eax, shared + \offset
  .endr
  xorl %ebx, %ebx
  movl $shared, %ecx
  movl $1, %edx
  system 4 /* write */
  system 3 /* read */
  testl %eax, %eax
  jz .Lexit
.Llist:
  /* A call takes all registers, so the place in the list is kept in memory. */
  movl $commands, shared + 12
.Lnext:
  movl shared + 12, %eax
  addl $28, shared + 12
  .set offset, 4
  .irp r, ebx,ecx,edx,esi,edi,ebp
    movl offset(%eax), %\r
    .set offset, offset + 4
  .endr
  movl (%eax), %eax
  testl %eax, %eax
  jz .Ltrap
  int $0x80
  cmpl $-4096, %eax
  jbe .Lnext
.Lexit:
  movl $252, %eax
  int $0x80
.Ltrap:
  ud2

/* The driver for i386. See targets/Driver.h. */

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

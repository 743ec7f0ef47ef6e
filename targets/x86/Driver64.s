/* The driver for x86-64. See targets/Driver.h. */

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

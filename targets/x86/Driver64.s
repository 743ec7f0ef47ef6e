/* The driver for x86-64. See targets/Driver.h. */

.att_syntax
.macro system number
  movl $\number, %eax
  syscall
  cmpq $-4096, %rax
  ja .Lexit
.endm
regproof_start:
  movl $shared, %edi
  movl $shared_size, %esi
  movl $3, %edx
  movl $0x11, %r10d
  movl $3, %r8d
  xorl %r9d, %r9d
  system 9 /* mmap */
  movl $0x1002, %edi
  movl $thread, %esi
  system 158 /* arch_prctl */
  /* The kernel would not restore vector registers that were never used. */
  pcmpeqd %xmm0, %xmm0
  jmp .Llist
regproof_handler:
  popq %rax
  movq %rdi, shared
  movq %rsi, shared + 8
  movq %rdx, shared + 16
  xorl %edi, %edi
  movl $shared, %esi
  movl $1, %edx
  system 1 /* write */
  system 0 /* read */
  testl %eax, %eax
  jz .Lexit
.Llist:
  movl $commands, %ebx
.Lnext:
  movq (%rbx), %rax
  testq %rax, %rax
  jz .Ltrap
  .set offset, 8
  .irp r, rdi,rsi,rdx,r10,r8,r9
    movq offset(%rbx), %\r
    .set offset, offset + 8
  .endr
  addl $offset, %ebx
  syscall
  cmpq $-4096, %rax
  jbe .Lnext
.Lexit:
  movl $231, %eax
  syscall
.Ltrap:
  ud2

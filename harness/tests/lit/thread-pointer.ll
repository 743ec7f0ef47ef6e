; What reads the thread pointer is proved to be what its pseudo-instruction was.

; RUN: regproof check %s -mtriple=armv6-unknown-linux-gnueabi --pass=arm-pseudo --function=field
; RUN: regproof check %s -mtriple=thumbv7m-none-eabi --pass=arm-pseudo --function=field
; RUN: regproof check %s -mtriple=aarch64-unknown-linux-gnu --pass=aarch64-expand-pseudo --function=variable
; Not so where assembly may set it.
; RUN: %exits 3 regproof check %s -mtriple=aarch64-unknown-linux-gnu --pass=aarch64-expand-pseudo --function=after_assembly
; REQUIRES: llvm22

@own = thread_local(localexec) global i32 0

define i32 @field(i32 %n) nounwind {
  %base = call ptr @llvm.thread.pointer.p0()
  %own = load i32, ptr %base
  %sum = add i32 %own, %n
  ret i32 %sum
}

define i32 @variable() nounwind {
  %at = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %value = load i32, ptr %at
  ret i32 %value
}

define i32 @after_assembly(i64 %base) nounwind {
  call void asm sideeffect "msr tpidr_el0, $0", "r"(i64 %base)
  %at = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %value = load i32, ptr %at
  ret i32 %value
}

; The call that reads the thread pointer is proved to be what its pseudo-instruction was.

; RUN: regproof check %s -mtriple=armv6-unknown-linux-gnueabi --pass=arm-pseudo
; RUN: regproof check %s -mtriple=thumbv7m-none-eabi --pass=arm-pseudo

declare ptr @llvm.thread.pointer.p0()

define i32 @field(i32 %n) nounwind {
  %base = call ptr @llvm.thread.pointer.p0()
  %own = load i32, ptr %base
  %sum = add i32 %own, %n
  ret i32 %sum
}
; REQUIRES: llvm22

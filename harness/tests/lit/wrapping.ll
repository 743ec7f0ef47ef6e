; The comparison is dropped on the word of `nsw`. Only inputs that wrap tell the sides apart, so that is no error.

; RUN: %exits 3 regproof check %s -mtriple=aarch64-linux-gnu --pass=peephole-opt 2>&1 | FileCheck %s
; CHECK: may rely on a sum not to wrap
; REQUIRES: llvm22

define i32 @distance_or_one(i32 %a, i32 %b) {
  %distance = sub nsw i32 %a, %b
  %positive = icmp sgt i32 %distance, 0
  %result = select i1 %positive, i32 %distance, i32 1
  ret i32 %result
}

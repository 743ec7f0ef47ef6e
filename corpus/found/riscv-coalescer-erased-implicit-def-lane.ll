; RUN: llc -mtriple=riscv64-linux-gnu -verify-machineinstrs -o - %s | FileCheck %s

; register-coalescer (interval) - LLVM's sub-range of %8.sub_vrm1_2 does not enter this block, where it is live
;
; The coalescer erases an IMPLICIT_DEF that feeds a PHI, since the tuple is live
; there. The lane itself is not, so its sub-range has no value on that edge.
;
; Source: JoinVals::pruneSubRegValues in RegisterCoalescer.cpp.
; Shows in LLVM 22 and 23.
; Report: https://github.com/llvm/llvm-project/pull/218348

; CHECK-LABEL: f:
; Neither the verifier nor the printed code shows the fault.

target triple = "riscv64-unknown-linux-gnu"

define i32 @f(ptr %0, ptr %1, i32 %2) #0 {
  %4 = load <16 x i32>, ptr %0, align 16
  %5 = shufflevector <16 x i32> %4, <16 x i32> poison, <4 x i32> <i32 1, i32 5, i32 9, i32 13>
  %6 = shufflevector <16 x i32> %4, <16 x i32> poison, <4 x i32> <i32 2, i32 6, i32 10, i32 14>
  %7 = icmp slt i32 %2, %2
  br i1 %7, label %8, label %10

8:
  %9 = add <4 x i32> undef, splat (i32 -1)
  br label %10

10:
  %.1 = phi <4 x i32> [ %9, %8 ], [ %6, %3 ]
  %11 = shufflevector <4 x i32> poison, <4 x i32> %.1, <4 x i32> <i32 6, i32 7, i32 2, i32 3>
  %12 = getelementptr i8, ptr %0, i32 16
  store <4 x i32> %5, ptr %12, align 16
  store <4 x i32> %11, ptr %0, align 16
  ret i32 %2
}

attributes #0 = { "target-features"="+m,+f,+d,+v,+zba,+zbb" }

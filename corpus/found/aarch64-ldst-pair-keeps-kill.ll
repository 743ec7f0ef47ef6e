; RUN: llc -mtriple=aarch64-linux-gnu -stop-after=aarch64-ldst-opt -verify-machineinstrs -o - %s | FileCheck %s

; aarch64-ldst-opt (kill-flag) - $q2 is marked killed, but its value is read later
;
; Pairing two loads moves the second one's implicit def of $q2_q3 above a read
; that kills $q2. Nothing then defines $q2 for the store.
;
; Source: AArch64LoadStoreOpt::mergePairedInsns in
; AArch64LoadStoreOptimizer.cpp.
; Shows in LLVM 22 and 23.

; CHECK-LABEL: body:
; CHECK-NOT: LDPQi {{.*}}implicit-def $q2_q3

target triple = "aarch64-unknown-linux-gnu"

define i32 @f(ptr %0, ptr %1, i32 %2) #0 {
  %4 = load <8 x float>, ptr %0, align 32
  br label %5

5:
  %.01 = phi <8 x float> [ undef, %3 ], [ %8, %5 ]
  %6 = shufflevector <8 x float> %.01, <8 x float> %4, <16 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %7 = shufflevector <16 x float> %6, <16 x float> poison, <16 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11, i32 4, i32 12, i32 5, i32 13, i32 6, i32 14, i32 7, i32 15>
  store <16 x float> %7, ptr %0, align 16
  %8 = insertelement <8 x float> %4, float 0.000000e+00, i64 2
  br label %5
}

attributes #0 = { "target-features"="+neon" }

; RUN: llc -mtriple=armv7a-linux-gnueabihf -verify-machineinstrs -o - %s | FileCheck %s

; arm-pseudo (undefined-read) - $r0 is clobbered by this call, but its value is read later
;
; The expansion of STOREDUAL drops the undef flag of its pair, so the STRD reads
; two registers that a call has clobbered.
;
; Source: ARMExpandPseudo::ExpandMI in ARMExpandPseudoInsts.cpp.
; Shows in LLVM 22 and 23.

; CHECK-LABEL: f:

target triple = "armv7a-unknown-linux-gnueabihf"

define i32 @f(ptr %0, ptr %1, i32 %2) #0 {
  %4 = call <2 x i64> @g(i32 %2, i64 undef, <2 x i64> zeroinitializer)
  store volatile i64 undef, ptr %0, align 8
  ret i32 %2
}

declare <2 x i64> @g(i32, i64, <2 x i64>)

attributes #0 = { minsize "target-features"="+neon" }

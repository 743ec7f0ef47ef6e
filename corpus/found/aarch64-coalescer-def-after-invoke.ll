; RUN: llc -mtriple=aarch64-linux-gnu -verify-machineinstrs -o - %s | FileCheck %s

; register-coalescer (verifier) - LLVM's verifier, Different value live out of predecessor, in %bb.1
;
; The coalescer joins the result of an invoke into one lane of a tuple whose
; other lane is live into the landing pad. The main range then gives the pad a
; value that is defined only after the call.
;
; Source: JoinVals::analyzeValue in RegisterCoalescer.cpp, which lets a def of
; other lanes replace a value anywhere.
; Shows in LLVM 22 and 23.

; CHECK-LABEL: f:

target triple = "aarch64-unknown-linux-gnu"

define i32 @f(ptr %0, ptr %1, i32 %2) #0 personality ptr @__gxx_personality_v0 {
  %4 = load <4 x float>, ptr %0, align 16
  br label %5

5:
  %6 = invoke <4 x float> @g(i64 0)
          to label %7 unwind label %10

7:
  %8 = shufflevector <4 x float> %6, <4 x float> %4, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %9 = shufflevector <8 x float> %8, <8 x float> poison, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  store <8 x float> %9, ptr %0, align 16
  ret i32 %2

10:
  %11 = landingpad { ptr, i32 }
          catch ptr null
  br label %5
}

declare <4 x float> @g(i64)

declare i32 @__gxx_personality_v0()

attributes #0 = { "target-features"="+neon" }

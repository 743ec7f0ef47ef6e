; RUN: llc -mtriple=armv7a-linux-gnueabihf -verify-machineinstrs -o - %s | FileCheck %s

; greedy (verifier) - LLVM's verifier, Illegal virtual register for instruction
;
; A register of class DQuad is spilled with an instruction that takes only QQPR,
; and is not constrained to that.
;
; Source: ARMBaseInstrInfo::storeRegToStackSlot in ARMBaseInstrInfo.cpp, and
; loadRegFromStackSlot for the reload.
; Shows in LLVM 22 and 23.

; CHECK-LABEL: f:

target triple = "armv7a-unknown-linux-gnueabihf"

@G = external global i32

define i32 @f(ptr %0, ptr %1, i32 %2) #0 {
  br label %4

4:
  %5 = load <6 x double>, ptr %0, align 16
  %6 = shufflevector <6 x double> %5, <6 x double> poison, <2 x i32> <i32 0, i32 3>
  %7 = fcmp ole double 0.000000e+00, 0.000000e+00
  store <2 x i1> zeroinitializer, ptr %0, align 1
  br i1 %7, label %8, label %4

8:
  %9 = load <6 x double>, ptr %0, align 16
  %10 = shufflevector <6 x double> %9, <6 x double> poison, <2 x i32> <i32 1, i32 4>
  %LGV = load i32, ptr @G, align 4
  %B = udiv i32 %LGV, %2
  %11 = add i32 %2, %B
  %12 = shufflevector <2 x double> zeroinitializer, <2 x double> %6, <2 x i32> <i32 3, i32 3>
  %13 = getelementptr i8, ptr %0, i32 208
  store <2 x double> %12, ptr %13, align 8
  %14 = sitofp i32 %11 to double
  %15 = insertelement <2 x double> %10, double %14, i64 0
  %16 = shufflevector <2 x double> %15, <2 x double> zeroinitializer, <2 x i32> <i32 poison, i32 1>
  %17 = getelementptr i8, ptr %1, i32 192
  store <2 x double> %16, ptr %17, align 8
  %18 = getelementptr i8, ptr %1, i32 96
  store <2 x double> zeroinitializer, ptr %18, align 8
  %19 = getelementptr i8, ptr %1, i32 80
  store <2 x double> %10, ptr %19, align 8
  %I = insertelement <2 x double> %16, double 0.000000e+00, i32 %2
  store <2 x double> %I, ptr %0, align 8
  ret i32 %11
}

attributes #0 = { "target-features"="+neon" }

; RUN: llc -mtriple=aarch64-linux-gnu -stop-after=virtregrewriter -verify-machineinstrs -o - %s | FileCheck %s

; greedy (miscompile) - an early-clobber result shares its register with an input
;
; An input of the assembly is undefined only by way of a copy, so it gets no
; INIT_UNDEF. It later becomes undef, and shares its register with the
; early-clobber result.
;
; Source: InitUndef::handleReg in InitUndef.cpp.
; Shows in LLVM 22 and 23.

; CHECK-LABEL: body:
; CHECK: def early-clobber renamable [[RESULT:\$x[0-9]+]]
; CHECK-NOT: undef renamable [[RESULT]]{{$}}

target triple = "aarch64-unknown-linux-gnu"

define i32 @f(ptr %0, ptr %1, i32 %2) #0 {
  %4 = extractelement <2 x i64> undef, i64 1
  br label %5

5:
  %6 = icmp ne i96 undef, 3
  br i1 %6, label %7, label %5

7:
  %8 = call i64 asm "", "=&r,0,r"(i64 %4, i64 %4)
  %9 = getelementptr i8, ptr %1, i32 64
  store i64 %8, ptr %9, align 8
  ret i32 %2
}

attributes #0 = { minsize "target-features"="+neon" }

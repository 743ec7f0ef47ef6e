; Spills and folds that the target's hooks do not call so, and the order of the
; stores that save variadic arguments.

; DEFINE: %{check} = regproof check %s \
; DEFINE:   --pass=machine-scheduler,greedy,virtregrewriter,stack-slot-coloring
; RUN: %{check} -mtriple=i686-linux-gnu -mattr=-sse | FileCheck %s
; RUN: %{check} -mtriple=x86_64-linux-gnu -mattr=+avx2 | FileCheck %s
; RUN: %{check} -mtriple=aarch64-linux-gnu | FileCheck %s

; CHECK: 3 functions checked: 0 errors, 0 warnings{{$}}

declare void @callee(ptr)

define float @across_a_call(float %a, float %b) {
  %product = fmul float %a, %b
  call void @callee(ptr null)
  %sum = fadd float %product, %a
  ret float %sum
}

define void @insert_after_a_call(float %a, float %b, ptr %p) {
  call void @callee(ptr null)
  %low = insertelement <4 x float> poison, float %a, i32 0
  %both = insertelement <4 x float> %low, float %b, i32 1
  store <4 x float> %both, ptr %p
  ret void
}

define void @variadic(i32 %count, ...) {
  %list = alloca [4 x ptr]
  call void @llvm.va_start(ptr %list)
  call void @callee(ptr %list)
  ret void
}

; A plain check proves each pass after instruction selection. Its summary leads
; with the functions that are proved throughout, and lists what is open.

; DEFINE: %{check} = regproof check %s -mtriple=x86_64-linux-gnu
; RUN: %{check} --report=%t.json | FileCheck %s --implicit-check-not=greedy
; RUN: jq -e '.end_to_end == 2 and .proved_end_to_end == 1' %t.json
; CHECK: 1 of 2 functions proved from end to end (50.00%)
; CHECK: prologepilog 2 1 0 1 50.00%
; CHECK: passes with nothing open:

; RUN: %{check} --verbose | FileCheck %s --check-prefix=ALL
; ALL: livevars 2 2 0 0 100.00%
; ALL-NOT: nothing open

; A part of the backend says nothing about the whole.
; RUN: %{check} --pass=greedy | not grep 'end to end'
; RUN: %{check} -stop-after=greedy | not grep 'end to end'
; RUN: %{check} --no-prove | not grep 'end to end'

declare void @use(ptr)

define i32 @fixed_frame(i32 %a) {
  %object = alloca [4 x i32]
  call void @use(ptr %object)
  ret i32 %a
}

define i32 @probed_frame(i32 %a) "probe-stack"="inline-asm" {
  %object = alloca [100000 x i32]
  call void @use(ptr %object)
  ret i32 %a
}

; A select may become a branch only if that skips no volatile load.

; RUN: llc %s -mtriple=x86_64 -stop-before=x86-cmov-conversion -o %t.before.mir
; RUN: sed 's/(volatile load/(load/' %t.before.mir > %t.plain.mir
; RUN: llc %t.plain.mir -mtriple=x86_64 -run-pass=x86-cmov-conversion -o %t.branch.mir
; RUN: regproof prove %t.plain.mir %t.branch.mir || test $? = 3
; RUN: sed 's/(load (s32)/(volatile load (s32)/' %t.branch.mir > %t.after.mir
; RUN: %exits 1 regproof prove %t.before.mir %t.after.mir | FileCheck %s
; CHECK: error: on some path, a volatile or atomic access is no longer made

define i32 @choose(ptr %device, i32 %a, i32 %b) {
  %status = load volatile i32, ptr %device
  %less = icmp ult i32 %a, %b
  %result = select i1 %less, i32 %status, i32 %b
  ret i32 %result
}

; Once the frame is laid out, no instruction shows what a callee or the unwinder pops.

; RUN: regproof check %s --pass=prologepilog,cfi-instr-inserter --function=forward --function=cleans_up
; RUN: not regproof check %s --pass=prologepilog --function=indirect | FileCheck %s
; CHECK: 0 errors, 0 warnings, 1 unproved
; RUN: llc %s -stop-before=prologepilog -o %t.before.mir
; RUN: llc %s -stop-after=prologepilog -o - | sed '/unserializable/d' > %t.after.mir
; RUN: regproof prove %t.before.mir %t.after.mir --function=forward
; Code that forgets the callee's pop is not proved.
; RUN: sed 's/ADD32ri $esp, 8,/ADD32ri $esp, 12,/' %t.after.mir > %t.wrong.mir
; RUN: not cmp -s %t.after.mir %t.wrong.mir
; RUN: not regproof prove %t.before.mir %t.wrong.mir --function=forward

target triple = "i686-unknown-linux-gnu"

declare void @make(ptr sret([4 x i32]), i32)
declare void @use(ptr, i32, i32)
declare i32 @__gxx_personality_v0(...)

define void @forward(i32 %n) nounwind {
  %made = alloca [4 x i32]
  call void @make(ptr sret([4 x i32]) %made, i32 %n)
  call void @use(ptr %made, i32 1, i32 2)
  ret void
}

; No declaration shows it either, so the proof is open. A run must pop as much on both sides.
define i32 @indirect(ptr %make, ptr %made, i32 %n) nounwind minsize {
  call void %make(ptr sret([4 x i32]) %made, i32 %n, i32 %n, i32 %n)
  ret i32 %n
}

define void @cleans_up(i32 %n) uwtable personality ptr @__gxx_personality_v0 {
  %made = alloca [4 x i32]
  invoke void @make(ptr sret([4 x i32]) %made, i32 %n) to label %done unwind label %caught
done:
  call void @use(ptr %made, i32 1, i32 2)
  ret void
caught:
  %exception = landingpad { ptr, i32 } cleanup
  call void @use(ptr %made, i32 3, i32 4)
  resume { ptr, i32 } %exception
}

; A load may enter the range of an invoke, unless it may then unwind itself.

; RUN: regproof check %s -mtriple=x86_64-linux-gnu --pass=peephole-opt | FileCheck %s
; CHECK: peephole-opt 1 1 0 0
; RUN: sed 's/^; ASYNC //' %s > %t.ll
; RUN: regproof check %t.ll -mtriple=x86_64-linux-gnu --pass=peephole-opt --report=%t.json || true
; RUN: jq -e '.proofs["peephole-opt"] | .unknown == 1' %t.json

declare i32 @__gxx_personality_v0(...)

define void @call_through(ptr %table) personality ptr @__gxx_personality_v0 {
  %callee = load ptr, ptr %table
  invoke void %callee() to label %done unwind label %caught
done:
  ret void
caught:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; ASYNC !llvm.module.flags = !{!0}
; ASYNC !0 = !{i32 2, !"eh-asynch", i32 1}

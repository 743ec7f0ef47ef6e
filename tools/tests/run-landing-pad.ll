; The pad ignores the exception, and its first copy could take that register.
;
; RUN: regproof check %s --pass=register-coalescer --run=all --report=%t.json
; RUN: FileCheck %s <%t.json
; CHECK: "run":1

target triple = "armv7-unknown-linux-gnueabihf"

declare void @step(i32)
declare i32 @personality(...)

define i32 @f(ptr %p) personality ptr @personality {
entry:
  invoke void @step(i32 1) to label %next unwind label %pad
next:
  invoke void @step(i32 2) to label %done unwind label %pad
done:
  ret i32 0
pad:
  %stage = phi i32 [ 7, %entry ], [ 9, %next ]
  %ignored = landingpad { ptr, i32 } cleanup
  %word = load volatile i32, ptr %p
  %odd = trunc i32 %word to i1
  br i1 %odd, label %clean, label %leave
clean:
  call void @step(i32 %stage)
  br label %leave
leave:
  ret i32 %stage
}

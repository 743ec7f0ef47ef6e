; The pass drops the sext.w of an argument and of a result that are promised to
; be extended. The proof follows both through the loop, and runs agree.

; RUN: regproof check %s --pass=riscv-opt-w-instrs --run=all --report=%t.json
; RUN: jq -e '.proofs["riscv-opt-w-instrs"] | .proved == 2' %t.json

target triple = "riscv64-unknown-linux-gnu"

declare signext i32 @get()
declare void @put(i32 signext)

define void @argument(i32 signext %a, i1 %c) {
  br label %loop
loop:
  %x = phi i32 [ %a, %0 ], [ %y, %loop ]
  %y = xor i32 %x, 5
  call void @put(i32 signext %x)
  br i1 %c, label %loop, label %done
done:
  ret void
}

define void @result(i1 %c) {
  %a = call signext i32 @get()
  br label %loop
loop:
  %x = phi i32 [ %a, %0 ], [ %y, %loop ]
  %y = xor i32 %x, 5
  call void @put(i32 signext %x)
  br i1 %c, label %loop, label %done
done:
  ret void
}

; Running both sides of each step finds no difference. A landing pad keeps the callee-saved registers that
; are live into it, and the bytes of a dynamic object are no input.
;
; RUN: regproof check %s -mtriple=x86_64-linux-gnu -relocation-model=pic --run=all \
; RUN:   --report=%t.json
; RUN: jq -e '.proofs.virtregrewriter.run >= 1' %t.json

declare void @use(ptr)
declare i32 @__gxx_personality_v0(...)

define void @lives_into_pad(ptr %kept) personality ptr @__gxx_personality_v0 {
  %moved = getelementptr i8, ptr %kept, i32 4
  call void @use(ptr %moved)
  invoke void @use(ptr null) to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  call void @use(ptr %moved)
  br label %done
done:
  ret void
}

define i32 @reads_dynamic(i32 %size) {
  %fixed = alloca [5000 x i8]
  %bytes = alloca i8, i32 %size, align 16
  call void @use(ptr %bytes)
  call void @use(ptr %fixed)
  %second = getelementptr i8, ptr %bytes, i32 1
  %byte = load i8, ptr %second
  %wide = sext i8 %byte to i32
  ret i32 %wide
}

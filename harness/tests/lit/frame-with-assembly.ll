; The frame is proved around inline assembly, and where the address of an object is carried into another block.

; RUN: regproof check %s -mtriple=x86_64-unknown-linux-gnu --pass=prologepilog
; RUN: regproof check %s -mtriple=aarch64-unknown-linux-gnu --pass=prologepilog
; RUN: regproof check %s -mtriple=riscv64-unknown-linux-gnu --pass=prologepilog

declare void @use(ptr)

define i64 @assembly(i64 %n) nounwind {
  %buffer = alloca [4 x i64]
  call void @use(ptr %buffer)
  %kept = call i64 asm sideeffect "", "=r,0,~{memory}"(i64 %n)
  call void @use(ptr %buffer)
  ret i64 %kept
}

define void @carried(i1 %c, ptr %p) nounwind {
  %buffer = alloca [900 x i64]
  %field = getelementptr i64, ptr %buffer, i64 700
  call void @use(ptr %field)
  br i1 %c, label %more, label %done
more:
  store ptr %field, ptr %p
  br label %done
done:
  %next = getelementptr i64, ptr %field, i64 1
  call void @use(ptr %next)
  ret void
}

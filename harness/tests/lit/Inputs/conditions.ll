; A loop, a local object, a call, and accesses that the scheduler may reorder.
target triple = "x86_64-unknown-linux-gnu"

declare void @fill(ptr, i64, i64)

define i64 @f(ptr noalias %p, ptr noalias %q, i64 %n, i64 %k) {
entry:
  %local = alloca [4 x i64]
  %twice = shl i64 %k, 1
  call void @fill(ptr %local, i64 %twice, i64 %k)
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ %k, %entry ], [ %more, %loop ]
  %from = getelementptr i64, ptr %p, i64 %i
  %to = getelementptr i64, ptr %q, i64 %i
  store i64 %sum, ptr %to
  %x = load i64, ptr %from
  %y = load i64, ptr %local
  %product = mul i64 %x, %y
  %more = add i64 %product, %sum
  store i64 %x, ptr %local
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop

exit:
  ret i64 %more
}

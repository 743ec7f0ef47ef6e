; Functions that give the passes on control flow, frames, memory and encodings something to change.

declare void @use(ptr)
declare i32 @next(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)

define i32 @framed(i32 %a, i32 %b) nounwind {
entry:
  %one = alloca [4 x i32]
  %other = alloca [4 x i32]
  %early = icmp slt i32 %a, 0
  br i1 %early, label %done, label %work
work:
  call void @llvm.lifetime.start.p0(i64 16, ptr %one)
  %second = getelementptr i32, ptr %one, i32 1
  store i32 %a, ptr %one
  store i32 %b, ptr %second
  call void @use(ptr %one)
  %x = load i32, ptr %one
  %y = load i32, ptr %second
  call void @llvm.lifetime.end.p0(i64 16, ptr %one)
  call void @llvm.lifetime.start.p0(i64 16, ptr %other)
  store i32 %y, ptr %other
  call void @use(ptr %other)
  call void @llvm.lifetime.end.p0(i64 16, ptr %other)
  %got = call i32 @next(i32 %a, i32 %b, i32 %x, i32 %y, i32 1, i32 2, i32 3, i32 4, i32 %x, i32 %a)
  %sum = add i32 %got, %b
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %sum, %work ]
  ret i32 %result
}

define i32 @branching(ptr %p, i32 %a, i32 %b) nounwind {
entry:
  %q = getelementptr i32, ptr %p, i32 1
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %product = mul i32 %x, %y
  %less = icmp slt i32 %a, %b
  br i1 %less, label %low, label %high
low:
  %raised = add i32 %product, %b
  store i32 %raised, ptr %p
  store i32 %a, ptr %q
  br label %join
high:
  %lowered = sub i32 %a, %y
  store i32 %lowered, ptr %q
  br label %join
join:
  %value = phi i32 [ %raised, %low ], [ %lowered, %high ]
  %above = icmp ugt i32 %value, %x
  %chosen = select i1 %above, i32 %b, i32 %y
  %far = add i32 %chosen, 305419896
  ret i32 %far
}

; Each pass of tools/tests/samples changes some of these, and the slip of each wrong one matters in
; the function of its name.
target triple = "x86_64-unknown-linux-gnu"

define i32 @flags(i32 %a, i32 %b) nounwind {
  %sum = add i32 %a, %b
  %positive = icmp sgt i32 %sum, 0
  %first = select i1 %positive, i32 %sum, i32 %b
  %rest = sub i32 %first, %a
  %odd = and i32 %rest, %b
  %any = icmp ne i32 %odd, 0
  %result = select i1 %any, i32 %odd, i32 %rest
  ret i32 %result
}

define i64 @multiply(i64 %a) nounwind {
  %product = mul i64 %a, -1000
  ret i64 %product
}

define i32 @fold(ptr %from, ptr %to, i32 %a) nounwind {
entry:
  %old = load i32, ptr %from
  %raised = add i32 %old, 1
  store i32 %raised, ptr %to
  %result = sub i32 %a, %old
  ret i32 %result
}

define i32 @fold_safely(ptr %from, i32 %a) nounwind {
  %old = load i32, ptr %from
  %product = mul i32 %old, %a
  %result = sub i32 %product, %old
  ret i32 %result
}

define i32 @hoist(ptr %count, i8 %small) nounwind {
entry:
  br label %head
head:
  %rounds = phi i32 [ 0, %entry ], [ %next, %body ]
  %seen = load i32, ptr %count
  %wide = sext i8 %small to i32
  %more = icmp ult i32 %rounds, 3
  br i1 %more, label %body, label %done
body:
  %raised = add i32 %seen, %wide
  store i32 %raised, ptr %count
  %next = add i32 %rounds, 1
  br label %head
done:
  ret i32 %seen
}

define i32 @duplicate(i32 %a, i32 %b) nounwind {
entry:
  br label %loop
loop:
  %this = phi i32 [ %a, %entry ], [ %next, %loop ]
  %last = phi i32 [ %b, %entry ], [ %this, %loop ]
  %rounds = phi i32 [ 0, %entry ], [ %counted, %loop ]
  %next = xor i32 %this, %last
  %counted = add i32 %rounds, 1
  %more = icmp ult i32 %counted, 4
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

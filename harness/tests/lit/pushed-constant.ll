; For size, a constant is pushed and popped. That new store is no miscompile.

; RUN: regproof check %s --report=%t.json
; RUN: jq -e 'all(.findings[]; .severity != "error") and .proofs.postrapseudos.unknown == 1' %t.json

target triple = "i386-unknown-linux-gnu"

@from = external global i64
@to = external global i64

define i32 @f(ptr %p, ptr %q, i32 %n) minsize {
  %number = select i1 false, i64 0, i64 -128
  %old = load i64, ptr @from
  %always = icmp ule i32 %n, %n
  br i1 %always, label %then, label %join
then:
  %zero = extractelement <2 x i32> zeroinitializer, i64 0
  br label %join
join:
  %new = phi i64 [ 0, %then ], [ %old, %0 ]
  %result = phi i32 [ %zero, %then ], [ %n, %0 ]
  %far = getelementptr i8, ptr %q, i32 160
  store i32 %n, ptr %far
  store i64 %number, ptr %p
  store i64 %new, ptr @to
  ret i32 %result
}

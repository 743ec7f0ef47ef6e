; Two like loads with an undefined tail each sink by a block, so that one arrives where the other
; has left. They are not taken for each other.

; RUN: regproof check %s --report=%t.json
; RUN: jq -e 'all(.findings[]; .severity != "error")' %t.json

target triple = "riscv32-unknown-linux-gnu"

@far = external global <16 x i32>

define i32 @f(ptr %p, ptr %q, i32 %n) minsize "target-features"="+v" {
  %first = load <4 x i32>, ptr %p
  %limit = load i32, ptr %p
  %go = load i1, ptr %p
  br i1 %go, label %middle, label %out
spin:
  br label %spin
last:
  %high = shufflevector <4 x i32> %second, <4 x i32> %second, <4 x i32> <i32 2, i32 3, i32 6, i32 7>
  store <4 x i32> %first, ptr %q
  store <4 x i32> %high, ptr %p
  ret i32 %n
middle:
  store <16 x i32> zeroinitializer, ptr @far
  %second = load <4 x i32>, ptr %p
  %small = icmp sle i32 %n, %limit
  br i1 %small, label %spin, label %last
out:
  ret i32 %n
}

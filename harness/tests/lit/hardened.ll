; Code as Linux distributions build it is proved from end to end: it is
; position-independent, guards its stack and, on AArch64, signs its return address.

; DEFINE: %{wholly} = --report=%t.json && jq -e '.proved_end_to_end == 4' %t.json
; RUN: regproof check %s -relocation-model=pic -mtriple=aarch64-linux-gnu %{wholly}
; RUN: sed '/^attributes/s/ "sign.*"//' %s > %t.ll
; RUN: regproof check %t.ll -relocation-model=pic -mtriple=armv7-linux-gnueabihf %{wholly}
; RUN: regproof check %t.ll -relocation-model=pic -mtriple=thumbv7-linux-gnueabihf %{wholly}
; RUN: regproof check %t.ll -relocation-model=pic -mtriple=i686-linux-gnu %{wholly}
; RUN: regproof check %t.ll -relocation-model=pic -mtriple=riscv32-linux-gnu %{wholly}
; RUN: regproof check %t.ll -relocation-model=pic -mtriple=riscv64-linux-gnu %{wholly}
; RUN: regproof check %t.ll -relocation-model=pic -mtriple=x86_64-linux-gnu %{wholly}
; RUN: regproof check %t.ll -mtriple=arm64-apple-macosx --function=guarded --pass=postrapseudos,aarch64-expand-pseudo

; Without the flag, the guard is not reached through the GOT.
; RUN: sed '/^!/d' %t.ll > %t.static.ll
; RUN: regproof check %t.static.ll -mtriple=aarch64-linux-gnu %{wholly}
; RUN: regproof check %t.static.ll -mtriple=armv6-linux-gnueabihf %{wholly}
; RUN: regproof check %t.static.ll -mtriple=thumbv7-linux-gnueabihf %{wholly}
; REQUIRES: llvm22

@shared = external global i32
@own = internal global [8 x i32] zeroinitializer
@local = thread_local global i32 0

declare void @fill(ptr)
declare i32 @next(i32)

define i32 @globals(i32 %n) uwtable {
  %third = getelementptr i8, ptr @own, i32 8
  store i32 %n, ptr %third
  %first = load i32, ptr @own
  %other = load i32, ptr @shared
  %sum = add i32 %first, %other
  ret i32 %sum
}

define i32 @of_thread() uwtable {
  %at = call ptr @llvm.threadlocal.address.p0(ptr @local)
  %value = load i32, ptr %at
  ret i32 %value
}

define void @guarded() sspstrong uwtable {
  %buffer = alloca [32 x i8]
  call void @fill(ptr %buffer)
  ret void
}

define i32 @signed(i32 %n) #0 {
  %none = icmp eq i32 %n, 0
  br i1 %none, label %early, label %late
early:
  ret i32 1
late:
  %once = call i32 @next(i32 %n)
  %twice = call i32 @next(i32 %once)
  %sum = add i32 %twice, 3
  ret i32 %sum
}

attributes #0 = { uwtable "sign-return-address"="non-leaf" "sign-return-address-key"="a_key" }

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}

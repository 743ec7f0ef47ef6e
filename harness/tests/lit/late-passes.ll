; Passes that lay out the frame, change control flow or merge accesses are
; proved. The wrong counterparts are in corpus/wrong-pairs.

; DEFINE: %{passes} = stack-coloring,branch-folder,prologepilog
; DEFINE: %{proves} = --pass=%{passes} --report=%t.json && jq -e \
; DEFINE:   'all(.proofs[]; .proved > .unchanged and .unknown == 0)' %t.json
; RUN: regproof check %s -mtriple=x86_64-linux-gnu %{proves}
; RUN: regproof check %s -mtriple=aarch64-linux-gnu --pass=aarch64-ldst-opt %{proves}
; RUN: regproof check %s -mtriple=thumbv7-linux-gnueabihf --pass=if-converter %{proves}
; RUN: regproof check %s -mtriple=riscv64-linux-gnu --pass=prologepilog --function=guarded_stores

declare void @use(ptr)
declare void @fill(ptr)

define void @two_lives(i1 %first) uwtable {
entry:
  %small = alloca [8 x i32]
  %large = alloca [16 x i32]
  br i1 %first, label %one, label %other
one:
  call void @llvm.lifetime.start.p0(i64 32, ptr %small)
  call void @use(ptr %small)
  call void @llvm.lifetime.end.p0(i64 32, ptr %small)
  br label %exit
other:
  call void @llvm.lifetime.start.p0(i64 64, ptr %large)
  call void @fill(ptr %large)
  call void @llvm.lifetime.end.p0(i64 64, ptr %large)
  br label %exit
exit:
  ret void
}

define i32 @guarded_stores(ptr %to, i32 %a, i32 %b) uwtable "frame-pointer"="all" {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %store, label %exit
store:
  %next = getelementptr i32, ptr %to, i32 1
  store i32 %a, ptr %to
  store i32 %b, ptr %next
  br label %exit
exit:
  ret i32 %b
}

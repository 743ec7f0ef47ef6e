; An x87 instruction with side effects may be an atomic access, but does not
; excuse a path that has none.

; RUN: llc %s -mtriple=i586 -stop-before=x86-fp-stackifier -o %t.before.mir
; RUN: llc %s -mtriple=i586 -stop-after=x86-fp-stackifier -o %t.after.mir
; RUN: regproof prove %t.before.mir %t.after.mir
; RUN: sed '/ILD_F64m.*seq_cst/d; /IST_FP64m/d' %t.after.mir > %t.skipped.mir
; RUN: %exits 1 regproof prove %t.before.mir %t.skipped.mir | FileCheck %s
; CHECK: error: a store, call or other side effect is gone

define i64 @read(ptr %p) nounwind {
  %value = load atomic i64, ptr %p seq_cst, align 8
  ret i64 %value
}

; A difference in the elements of a vector does not count against riscv-vector-peephole, but illegal code does.
;
; REQUIRES: llvm22
; RUN: not regproof check %s | FileCheck %s
; CHECK: error: a masked instruction is given a value to pass through
; CHECK-NEXT: pass riscv-vector-peephole

target triple = "riscv64-unknown-linux-gnu"
define <vscale x 2 x i32> @blend(<vscale x 2 x i32> %keep, <vscale x 2 x i32> %a, <vscale x 2 x i32> %b, <vscale x 2 x i1> %m, i64 %vl) nounwind "target-features"="+v" {
  %t = call <vscale x 2 x i32> @llvm.riscv.vadd.mask(<vscale x 2 x i32> poison, <vscale x 2 x i32> %a, <vscale x 2 x i32> %b, <vscale x 2 x i1> %m, i64 4, i64 3)
  %r = call <vscale x 2 x i32> @llvm.riscv.vmerge(<vscale x 2 x i32> poison, <vscale x 2 x i32> %keep, <vscale x 2 x i32> %t, <vscale x 2 x i1> %m, i64 4)
  ret <vscale x 2 x i32> %r
}

; A half-precision value fills only a part of its register, and leaves its neighbour alone.

; RUN: regproof check %s -mtriple=thumbv8.1m.main-none-eabihf -mattr=+mve.fp --pass=greedy,virtregrewriter
; RUN: regproof check %s -mtriple=armv8.2a-linux-gnueabihf -mattr=+fullfp16 --pass=greedy,virtregrewriter

define half @ordered_sum(<4 x half> %lanes, half %start) {
  %sum = call half @llvm.vector.reduce.fadd.v4f16(half %start, <4 x half> %lanes)
  ret half %sum
}

define i16 @chosen(i32 %a, i32 %b, i32 %left, i32 %right) {
  %first = uitofp i32 %a to half
  %second = uitofp i32 %b to half
  %above = icmp ugt i32 %left, %right
  %either = select i1 %above, half %first, half %second
  %bits = bitcast half %either to i16
  ret i16 %bits
}

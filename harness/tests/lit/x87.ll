; Code for x87 is proved through its stack and its frame.

; RUN: regproof check %s -mtriple=i686-linux-gnu -mcpu=pentiumpro --report=%t.json
; RUN: jq -e '.proved_end_to_end == 2' %t.json

declare double @other(double)

define double @across_a_call(double %a, double %b) nounwind {
  %ratio = fdiv double %a, %b
  %found = call double @other(double %a)
  %sum = fsub double %found, %ratio
  ret double %sum
}

define x86_fp80 @larger(x86_fp80 %a, x86_fp80 %b, i16 %step) nounwind {
  %wide = sitofp i16 %step to x86_fp80
  %moved = fadd x86_fp80 %a, %wide
  %above = fcmp ogt x86_fp80 %moved, %b
  %result = select i1 %above, x86_fp80 %moved, x86_fp80 %b
  ret x86_fp80 %result
}

; --run has a plain check run the steps that it cannot prove.

; DEFINE: %{check} = regproof check %s -mtriple=x86_64-linux-gnu --report=%t.json
; DEFINE: %{step} = .proofs | (.["x86-expand-pseudo"] // .["x86-pseudo"])
; RUN: %{check} && jq -e '%{step} | .unknown == 1 and .run == null' %t.json
; RUN: %{check} --run && jq -e '%{step} | .unknown == 1 and .run == 1' %t.json

define void @variadic(ptr %list, ...) nounwind {
  call void @llvm.va_start(ptr %list)
  ret void
}

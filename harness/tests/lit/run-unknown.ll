; --run has a plain check run the steps that it cannot prove.

; DEFINE: %{check} = regproof check %s -mtriple=armv7-linux-gnueabihf -mattr=-neon --report=%t.json
; RUN: %{check} && jq -e '.proofs.postrapseudos | .unknown == 1 and .run == null' %t.json
; RUN: %{check} --run && jq -e '.proofs.postrapseudos | .unknown == 1 and .run == 1' %t.json

define void @copy(ptr %to, ptr %from) nounwind {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 32, i1 false)
  ret void
}

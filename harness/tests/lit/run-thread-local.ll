; Code that uses thread-local variables can be run, in each model of access.

; DEFINE: %{triple} =
; DEFINE: %{run} = for model in static pic; do \
; DEFINE:   regproof check %s -mtriple=%{triple} -relocation-model=$model --pass=register-coalescer \
; DEFINE:     --run=all --report=%t.json && jq -e '.proofs["register-coalescer"].run == 1' %t.json \
; DEFINE:     || exit 1; done
; REDEFINE: %{triple} = x86_64-linux-gnu
; RUN: %{run}
; REDEFINE: %{triple} = i686-linux-gnu
; RUN: %{run}
; REDEFINE: %{triple} = aarch64-linux-gnu
; RUN: %{run}
; REDEFINE: %{triple} = armv7-linux-gnueabihf
; RUN: %{run}
; REDEFINE: %{triple} = riscv64-linux-gnu
; RUN: %{run}

@theirs = external thread_local global i32
@ours = internal thread_local global i32 0

define i32 @exchange(i32 %new) {
  %old = load i32, ptr @theirs
  store i32 %new, ptr @ours
  ret i32 %old
}

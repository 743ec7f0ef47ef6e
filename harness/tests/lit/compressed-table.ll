; The base of a compressed table is in notes that MIR does not show, so the proof needs the assembler.
;
; RUN: regproof check %s -mtriple=aarch64-linux-gnu -aarch64-min-jump-table-entries=4 --report=%t.json
; RUN: jq -e '.proofs["aarch64-jump-tables"] | .proved == 1 and .unchanged == 0' %t.json

declare void @a()
declare void @b()
declare void @c()
declare void @d()

define void @near(i32 %which) {
  switch i32 %which, label %done [
    i32 0, label %first
    i32 1, label %second
    i32 2, label %third
    i32 3, label %fourth
  ]
first:
  call void @a()
  br label %done
second:
  call void @b()
  br label %done
third:
  call void @c()
  br label %done
fourth:
  call void @d()
  br label %done
done:
  ret void
}

; Options that wrap or replace a function's exits raise no false alarm.
;
; RUN: regproof check -mtriple=x86_64-linux-gnu %s | FileCheck %s
; RUN: regproof check -mtriple=x86_64-linux-gnux32 %s | FileCheck %s
;
; CHECK: 3 functions checked: 0 errors, 0 warnings

declare i32 @callee(i32)

define i32 @returns_through_thunk(i32 %x) fn_ret_thunk_extern {
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @jumps(i32 %x) {
  %y = tail call i32 @callee(i32 %x)
  ret i32 %y
}

define i32 @jumps_under_xray(i32 %x) "function-instrument"="xray-always" {
  %z = add i32 %x, 1
  %y = tail call i32 @callee(i32 %z)
  ret i32 %y
}

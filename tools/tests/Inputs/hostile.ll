target triple = "x86_64-linux-gnu"

define i32 @"</script><img src=x onerror=alert(1)>]]>&```|[a](b){0}\0A\01\FF"(i32 %a, i32 %b) {
  %d = sub i32 %a, %b
  ret i32 %d
}

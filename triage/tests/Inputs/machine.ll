; A two-register machine with threaded dispatch. Its `exchange` makes one PHI of the dispatch block
; read another, which a pass that copies that block must get right.
target triple = "x86_64-unknown-linux-gnu"

@handlers = constant [3 x ptr] [ptr blockaddress(@execute, %triple), ptr blockaddress(@execute, %exchange), ptr blockaddress(@execute, %halt)]

define i64 @execute(ptr %program, i64 %first, i64 %second) nounwind {
entry:
  br label %fetch
exchange:
  %empty = icmp eq i64 %x, 0
  br i1 %empty, label %halt, label %fetch
triple:
  %tripled = mul i64 %x, 3
  br label %fetch
fetch:
  %y = phi i64 [ %second, %entry ], [ %x, %triple ], [ %x, %exchange ]
  %x = phi i64 [ %first, %entry ], [ %tripled, %triple ], [ %y, %exchange ]
  %at = phi ptr [ %program, %entry ], [ %after, %triple ], [ %after, %exchange ]
  %byte = load i8, ptr %at
  %after = getelementptr i8, ptr %at, i64 1
  %opcode = zext i8 %byte to i64
  %place = getelementptr ptr, ptr @handlers, i64 %opcode
  %handler = load ptr, ptr %place
  indirectbr ptr %handler, [label %triple, label %exchange, label %halt]
halt:
  %difference = sub i64 %x, %y
  ret i64 %difference
}

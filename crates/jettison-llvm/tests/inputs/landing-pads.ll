; Pads that are shared, head a loop, or have a phi with one entry; and invokes whose value leaves a loop.
declare i32 @may_throw(i32)
declare i32 @personality(...)
declare void @use(i32)

define i32 @shared_pad(i32 %n) personality ptr @personality {
entry:
  %a = invoke i32 @may_throw(i32 0) to label %loop unwind label %pad
loop:
  %i = phi i32 [ %a, %entry ], [ %c, %next ]
  %b = invoke i32 @may_throw(i32 %i) to label %next unwind label %pad
next:
  %c = invoke i32 @may_throw(i32 %b) to label %loop unwind label %other
pad:
  %why = phi i32 [ 0, %entry ], [ %i, %loop ], [ 7, %unreachable ]
  %exception = landingpad { ptr, i32 } cleanup
  call void @use(i32 %why)
  resume { ptr, i32 } %exception
other:
  %last = phi i32 [ %b, %next ]
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 %last
unreachable:
  %d = invoke i32 @may_throw(i32 %b) to label %unreachable unwind label %pad
}

define i32 @pad_heads_a_loop(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %left, label %right
left:
  %a = invoke i32 @may_throw(i32 1) to label %done unwind label %retry
right:
  %b = invoke i32 @may_throw(i32 2) to label %done unwind label %retry
retry:
  %tries = phi i32 [ 1, %left ], [ 2, %right ], [ %more, %retry ]
  %exception = landingpad { ptr, i32 } catch ptr null
  %kind = extractvalue { ptr, i32 } %exception, 1
  %more = add i32 %tries, %kind
  %r = invoke i32 @may_throw(i32 %more) to label %retried unwind label %retry
retried:
  call void @use(i32 %r)
  br label %done
done:
  %result = phi i32 [ %a, %left ], [ %b, %right ], [ %r, %retried ]
  ret i32 %result
}

define i32 @value_used_in_a_join_of_its_block() personality ptr @personality {
entry:
  %a = invoke i32 @may_throw(i32 1) to label %returned unwind label %pad
returned:
  %same = phi i32 [ %a, %entry ]
  %sum = add i32 %a, %same
  br label %done
pad:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  %result = phi i32 [ %sum, %returned ], [ 0, %pad ]
  ret i32 %result
}

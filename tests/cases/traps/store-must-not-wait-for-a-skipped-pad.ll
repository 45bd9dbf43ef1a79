; A landing pad that is no cleanup runs only for the types that it names. Any other exception leaves
; the function straight from the `invoke`, so memory must be up to date there.
@_ZTIi = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare void @step(i32) willreturn memory(inaccessiblemem: readwrite)

define void @kernel_sum(ptr %sum, i32 %n) personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %sum
  %new = add i32 %old, %i
  store i32 %new, ptr %sum
  invoke void @step(i32 %i) to label %latch unwind label %pad
latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
pad:
  %thrown = landingpad { ptr, i32 } catch ptr @_ZTIi
  resume { ptr, i32 } %thrown
done:
  ret void
}

define void @kernel_state(ptr %state, i32 %n) personality ptr @__gxx_personality_v0 {
  store i32 1, ptr %state
  invoke void @step(i32 %n) to label %done unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } catch ptr @_ZTIi
  store i32 2, ptr %state
  resume { ptr, i32 } %thrown
done:
  store i32 3, ptr %state
  ret void
}

; A loop with hints, scopes and debug records.
define i32 @sum(ptr %p, i32 %n) !dbg !3 {
entry:
    #dbg_value(i32 0, !5, !DIExpression(), !7)
  br label %loop, !dbg !7
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
    #dbg_value(i32 %i, !5, !DIExpression(), !7)
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  %at = getelementptr inbounds i32, ptr %p, i32 %i, !dbg !7
  %v = load i32, ptr %at, !dbg !7, !alias.scope !10
    #dbg_value(!DIArgList(i32 %v, i32 %i), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !7)
  %stop = icmp eq i32 %v, 0, !dbg !7
  br i1 %stop, label %done, label %latch, !dbg !7
latch:
  %next = add i32 %i, 1, !dbg !7
  %more = icmp ult i32 %next, %n, !dbg !7
    #dbg_value(i32 %next, !5, !DIExpression(), !7)
  br i1 %more, label %loop, label %done, !dbg !7, !llvm.loop !8
done:
    #dbg_value(i32 %v, !5, !DIExpression(), !7)
  ret i32 %v, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "sum.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "sum", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "i", scope: !3, file: !1, line: 2, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 3, column: 5, scope: !3)
!8 = distinct !{!8, !9, !{!"llvm.loop.unroll.disable"}}
!9 = !{!"llvm.loop.mustprogress"}
!10 = !{!11}
!11 = distinct !{!11, !12}
!12 = distinct !{!12}

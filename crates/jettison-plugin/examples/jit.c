// A small JIT host: it builds a function with LLVM's C API, has Jettison optimize it, and runs it.
//
//   cc jit.c $(pkg-config --cflags --libs jettison) $(llvm-config-22 --cflags --ldflags --libs)

#include <jettison.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 100 };

static void check(LLVMErrorRef error) {
  if (error) {
    char *message = LLVMGetErrorMessage(error);
    fprintf(stderr, "error: %s\n", message);
    LLVMDisposeErrorMessage(message);
    exit(EXIT_FAILURE);
  }
}

// `void accumulate(int *total) { *total += 1; *total += 2; ... }`, as a simple generator emits it.
static LLVMValueRef generate(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef i32 = LLVMInt32TypeInContext(context);
  LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), &pointer, 1, false);
  LLVMValueRef function = LLVMAddFunction(module, "accumulate", type);
  LLVMValueRef total = LLVMGetParam(function, 0);

  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, "entry"));
  for (int step = 1; step <= STEPS; step++) {
    LLVMValueRef old = LLVMBuildLoad2(builder, i32, total, "old");
    LLVMValueRef sum = LLVMBuildAdd(builder, old, LLVMConstInt(i32, step, false), "sum");
    LLVMBuildStore(builder, sum, total);
  }
  LLVMBuildRetVoid(builder);
  LLVMDisposeBuilder(builder);
  return function;
}

static int count_loads(LLVMValueRef function) {
  int loads = 0;
  LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  for (; instruction; instruction = LLVMGetNextInstruction(instruction))
    loads += LLVMIsALoadInst(instruction) != NULL;
  return loads;
}

int main(int argc, char **argv) {
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMOrcLLJITRef jit;
  check(LLVMOrcCreateLLJIT(&jit, NULL));

  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = LLVMModuleCreateWithNameInContext("example", context);
  LLVMSetTarget(module, LLVMOrcLLJITGetTripleString(jit));
  LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(jit));
  LLVMValueRef function = generate(module);

  int before = count_loads(function);
  check(JettisonOptimizeModule(module, argc > 1 ? argv[1] : NULL, NULL));
  printf("loads: %d before, %d after\n", before, count_loads(function));

  LLVMOrcThreadSafeContextRef shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context);
  check(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit),
                                    LLVMOrcCreateNewThreadSafeModule(module, shared)));
  LLVMOrcDisposeThreadSafeContext(shared);
  LLVMOrcExecutorAddress address;
  check(LLVMOrcLLJITLookup(jit, &address, "accumulate"));

  int total = 0;
  ((void (*)(int *))address)(&total); // NOLINT(performance-no-int-to-ptr)
  printf("total: %d\n", total);
  check(LLVMOrcDisposeLLJIT(jit));
  return EXIT_SUCCESS;
}

// The least host of the C API, for timing it: `api-host IN -o OUT` does what `jettison opt` does.
#include <jettison.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <stddef.h>

int main(int argc, char **argv) {
  LLVMMemoryBufferRef bitcode;
  LLVMModuleRef module;
  char *message;
  if (argc != 4 || LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &bitcode, &message) ||
      LLVMParseBitcodeInContext2(LLVMContextCreate(), bitcode, &module) ||
      LLVMVerifyModule(module, LLVMPrintMessageAction, NULL))
    return 1;
  LLVMCantFail(JettisonOptimizeModule(module, NULL, NULL));
  return LLVMWriteBitcodeToFile(module, argv[3]) != 0;
}

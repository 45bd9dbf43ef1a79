// Optimizes echo.ll through the entry point named by the first argument, with the second as options.

#include <jettison.h>
#include <llvm-c/Core.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

static LLVMErrorRef withPassBuilder(Module &module, const char *options) {
  FunctionAnalysisManager functions;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  if (LLVMErrorRef error = JettisonRegisterPasses(&builder, options))
    return error;
  builder.registerModuleAnalyses(modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, "jettison"));
  passes.run(module, modules);
  return nullptr;
}

int main(int, char **argv) {
  LLVMContext context;
  SMDiagnostic diagnostic;
  auto module = parseIRFile("echo.ll", diagnostic, context);
  StringRef entry = argv[1];
  const char *options = argv[2];
  bool changed = false;
  LLVMErrorRef error = nullptr;
  if (entry == "module")
    error = JettisonOptimizeModule(wrap(module.get()), options, &changed);
  if (entry == "function" || entry == "null")
    error = JettisonOptimizeFunction(wrap(module->getFunction(entry == "null" ? "" : "echo")), options, &changed);
  if (entry == "pipeline")
    error = JettisonRunPasses(wrap(module.get()), "verify,jettison", nullptr, options);
  if (entry == "inline")
    error = JettisonRunPasses(wrap(module.get()), options, nullptr, nullptr);
  if (entry == "builder")
    error = withPassBuilder(*module, options);
  if (entry == "legacy") {
    LLVMPassManagerRef passes = LLVMCreatePassManager();
    error = JettisonAddLegacyPass(passes, options);
    changed = LLVMRunPassManager(passes, wrap(module.get()));
    LLVMDisposePassManager(passes);
  }
  if (error)
    errs() << toString(unwrap(error)) << "\n";
  outs() << "changed: " << changed << "\n" << *module;
  return error != nullptr;
}

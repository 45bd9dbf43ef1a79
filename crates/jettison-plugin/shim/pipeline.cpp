// Puts Jettison into LLVM's pass managers. What runs at each point is decided in src/pass.rs.

#include "llvm-c/Error.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

extern "C" LLVMErrorRef jettison_run_pass(LLVMModuleRef module, LLVMValueRef function,
                                          const char *point, const char *phase, const char *options,
                                          bool *changed);

namespace {

/// What the host asked for.
struct Settings {
  std::string options;
  /// Where an error goes, for a host that can be handed one. Otherwise the context reports it.
  std::string *failure = nullptr;
};

/// One place in a pipeline.
struct Placement {
  const char *point;
  const char *phase;
  Settings settings;

  bool run(Module &module, Function *function) const {
    bool changed = false;
    LLVMErrorRef error = jettison_run_pass(wrap(&module), wrap(function), point, phase,
                                           settings.options.c_str(), &changed);
    if (error && settings.failure)
      *settings.failure = toString(unwrap(error));
    else if (error)
      module.getContext().emitError("jettison: " + toString(unwrap(error)));
    return changed;
  }
};

struct JettisonPass : PassInfoMixin<JettisonPass> {
  Placement placement;

  explicit JettisonPass(Placement placement) : placement(std::move(placement)) {}

  static StringRef name() { return "jettison"; }

  static PreservedAnalyses preserved(bool changed) {
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) const {
    return preserved(placement.run(module, nullptr));
  }

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &) const {
    return preserved(placement.run(*function.getParent(), &function));
  }
};

struct LegacyPass : ModulePass {
  static inline char id = 0;
  Placement placement;

  explicit LegacyPass(Placement placement) : ModulePass(id), placement(std::move(placement)) {}

  StringRef getPassName() const override { return JettisonPass::name(); }
  bool runOnModule(Module &module) override { return placement.run(module, nullptr); }
};

const char *phaseName(ThinOrFullLTOPhase phase) {
  switch (phase) {
  case ThinOrFullLTOPhase::ThinLTOPreLink:
    return "thin-compile";
  case ThinOrFullLTOPhase::FullLTOPreLink:
    return "full-compile";
  case ThinOrFullLTOPhase::ThinLTOPostLink:
    return "thin-link";
  case ThinOrFullLTOPhase::FullLTOPostLink:
    return "full-link";
  case ThinOrFullLTOPhase::None:
    break;
  }
  return "compile";
}

/// Accepts `jettison` and `jettison<OPTIONS>` in the text of a pipeline.
template <typename Manager> void registerName(PassBuilder &builder, const Settings &settings) {
  builder.registerPipelineParsingCallback(
      [settings](StringRef name, Manager &passes, ArrayRef<PassBuilder::PipelineElement> inner) {
        if (!inner.empty() || !name.consume_front("jettison"))
          return false;
        if (!name.empty() && !(name.consume_front("<") && name.consume_back(">")))
          return false;
        passes.addPass(JettisonPass(
            {"named", "pipeline", {settings.options + ";" + name.str(), settings.failure}}));
        return true;
      });
}

void registerPasses(PassBuilder &builder, const Settings &settings) {
  registerName<ModulePassManager>(builder, settings);
  registerName<FunctionPassManager>(builder, settings);

  using Phase = ThinOrFullLTOPhase;
  auto add = [settings](auto &passes, OptimizationLevel level, const char *point, Phase phase) {
    if (level != OptimizationLevel::O0)
      passes.addPass(JettisonPass({point, phaseName(phase), settings}));
  };
  builder.registerOptimizerEarlyEPCallback(
      [add](auto &passes, auto level, Phase phase) { add(passes, level, "early", phase); });
  builder.registerOptimizerLastEPCallback(
      [add](auto &passes, auto level, Phase phase) { add(passes, level, "last", phase); });

  // Every pipeline has a vectorizer, but only a full link needs a pass there, and only its two
  // other points show that one is being built.
  auto inFullLink = std::make_shared<bool>(false);
  builder.registerFullLinkTimeOptimizationEarlyEPCallback([=](auto &passes, auto level) {
    *inFullLink = true;
    add(passes, level, "start", Phase::FullLTOPostLink);
  });
  builder.registerVectorizerStartEPCallback([=](auto &passes, auto level) {
    if (*inFullLink)
      add(passes, level, "early", Phase::FullLTOPostLink);
  });
  builder.registerFullLinkTimeOptimizationLastEPCallback([=](auto &passes, auto level) {
    *inFullLink = false;
    add(passes, level, "last", Phase::FullLTOPostLink);
  });
}

} // namespace

extern "C" void jettison_shim_register(PassBuilder &builder, const char *options) {
  registerPasses(builder, {options});
}

extern "C" void jettison_shim_add_legacy(LLVMPassManagerRef passes, const char *options) {
  unwrap(passes)->add(new LegacyPass({"named", "pipeline", {options}}));
}

extern "C" LLVMErrorRef jettison_shim_run_pipeline(LLVMModuleRef module, const char *pipeline,
                                                   TargetMachine *machine, const char *options) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder(machine);
  std::string failure;
  registerPasses(builder, {options, &failure});
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline))
    return wrap(std::move(error));
  passes.run(*unwrap(module), modules);
  return failure.empty() ? LLVMErrorSuccess : LLVMCreateStringError(failure.c_str());
}

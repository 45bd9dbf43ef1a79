// Reads debug info and emits remarks, neither of which the C API can do. See src/observe/.

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// `Text` in src/observe/shim.rs.
struct Text {
  const char *bytes;
  size_t length;
};

/// `Frame` in src/observe/shim.rs.
struct Frame {
  Text directory, file, function;
  unsigned line, column;
};

namespace {

constexpr const char *passName = "jettison";

Text lend(StringRef text) { return {text.data(), text.size()}; }
StringRef borrow(Text text) { return {text.bytes, text.length}; }

} // namespace

extern "C" Frame jettison_shim_frame(const DILocation *location) {
  return {lend(location->getDirectory()), lend(location->getFilename()),
          lend(location->getSubprogramLinkageName()), location->getLine(), location->getColumn()};
}

/// Where the loop with this `!llvm.loop` starts, or null.
extern "C" const DILocation *jettison_shim_loop_start(const MDNode *id) {
  for (const MDOperand &operand : id->operands())
    if (const auto *location = dyn_cast_or_null<DILocation>(operand.get()))
      return location;
  return nullptr;
}

/// What the source calls an argument, or else the IR.
extern "C" Text jettison_shim_parameter_name(Argument *argument) {
  SmallVector<DbgVariableRecord *> records;
  findDbgValues(argument, records);
  for (const DbgVariableRecord *record : records)
    if (record->getVariable()->isParameter() && !record->getDebugLoc().getInlinedAt())
      return lend(record->getVariable()->getName());
  return lend(argument->getName());
}

/// The DWARF name of a function's language, or nothing without debug info.
extern "C" Text jettison_shim_language(const Function *function) {
  const DISubprogram *subprogram = function->getSubprogram();
  if (!subprogram || !subprogram->getUnit())
    return lend("");
  DISourceLanguageName language = subprogram->getUnit()->getSourceLanguage();
  if (language.hasVersionedName())
    return lend(dwarf::SourceLanguageNameString(dwarf::SourceLanguageName(language.getName())));
  return lend(dwarf::LanguageString(language.getName()));
}

extern "C" bool jettison_shim_wants_remarks(const Module *module) {
  return OptimizationRemarkEmitter::allowExtraAnalysis(module->getContext(), passName);
}

/// `related` is the place of another instruction that the message speaks of, or null.
extern "C" void jettison_shim_remark(const Instruction *instruction, const DILocation *location,
                                     bool missed, Text name, Text message,
                                     const DILocation *related, uint64_t hotness) {
  auto emit = [&](auto remark) {
    remark << borrow(message);
    if (related)
      remark << " (at " << ore::NV("Related", DebugLoc(related)) << ")";
    if (hotness > 0)
      remark.setHotness(hotness);
    LLVMContext &context = instruction->getContext();
    if (hotness >= context.getDiagnosticsHotnessThreshold())
      context.diagnose(remark);
  };
  const BasicBlock *block = instruction->getParent();
  if (missed)
    emit(OptimizationRemarkMissed(passName, borrow(name), DebugLoc(location), block));
  else
    emit(OptimizationRemark(passName, borrow(name), DebugLoc(location), block));
}

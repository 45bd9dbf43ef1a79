// Edits that LLVM's C API cannot make. src/shim.rs declares the same functions, and documents them.

#include "llvm-c/Core.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

static void dropMetadata(Instruction *instruction, std::initializer_list<unsigned> kinds) {
  for (unsigned kind : kinds)
    instruction->setMetadata(kind, nullptr);
}

static void dropResultAttributes(Instruction *instruction,
                                 std::initializer_list<Attribute::AttrKind> kinds) {
  if (auto *call = dyn_cast<CallBase>(instruction))
    for (Attribute::AttrKind kind : kinds)
      call->removeRetAttr(kind);
}

extern "C" {

void jt_position(IRBuilder<> *builder, BasicBlock *block, Instruction *previous) {
  builder->SetInsertPoint(block, previous ? std::next(previous->getIterator())
                                          : block->getFirstNonPHIIt());
}

void jt_place(IRBuilder<> *builder, Instruction *instruction, bool withDebugRecords) {
  BasicBlock &block = *builder->GetInsertBlock();
  auto point = builder->GetInsertPoint();
  if (!instruction->getParent())
    instruction->insertInto(&block, point);
  else if (point == instruction->getIterator())
    builder->SetInsertPoint(&block, std::next(point));
  else if (withDebugRecords)
    instruction->moveBeforePreserving(block, point);
  else
    instruction->moveBefore(block, point);
}

void jt_copy_debug_records(Instruction *copy, Instruction *original,
                           Value *(*copyOf)(void *, Value *), void *state) {
  if (!original->getParent() || !original->hasDbgRecords())
    return;
  for (DbgVariableRecord &record : filterDbgVars(copy->cloneDebugInfoFrom(original)))
    for (unsigned index = 0; index < record.getNumVariableLocationOps(); ++index)
      if (Value *value = copyOf(state, record.getVariableLocationOp(index)))
        record.replaceVariableLocationOp(index, value);
}

void jt_drop_location(Instruction *instruction) { instruction->dropLocation(); }

void jt_salvage(Instruction *instruction) {
  if (instruction->isUsedByMetadata())
    salvageDebugInfo(*instruction);
}

void jt_delete(Instruction *instruction, Value *replacement) {
  if (!instruction->use_empty() || instruction->isUsedByMetadata())
    instruction->replaceAllUsesWith(replacement ? replacement
                                                : PoisonValue::get(instruction->getType()));
  if (instruction->getParent())
    instruction->eraseFromParent();
  else
    instruction->deleteValue();
}

void jt_empty_block(BasicBlock *block) {
  while (!block->empty()) {
    block->back().dropDbgRecords();
    jt_delete(&block->back(), nullptr);
  }
  auto *end = new UnreachableInst(block->getContext(), block);
  end->dropDbgRecords();
}

bool jt_has_address_taken(BasicBlock *block) { return block->hasAddressTaken(); }

void jt_speculate(Instruction *instruction) { instruction->dropUBImplyingAttrsAndMetadata(); }

void jt_drop_no_undef(Instruction *instruction) {
  dropMetadata(instruction, {LLVMContext::MD_noundef});
  dropResultAttributes(instruction, {Attribute::NoUndef});
}

void jt_drop_value_facts(Instruction *instruction) {
  dropMetadata(instruction, {LLVMContext::MD_range, LLVMContext::MD_nonnull, LLVMContext::MD_align,
                             LLVMContext::MD_noalias_addrspace, LLVMContext::MD_captures});
  dropResultAttributes(instruction, {Attribute::Range, Attribute::NonNull, Attribute::Alignment,
                                     Attribute::NoFPClass});
}

void jt_set_invariant(Instruction *load, bool invariant) {
  load->setMetadata(LLVMContext::MD_invariant_load,
                    invariant ? MDNode::get(load->getContext(), {}) : nullptr);
}

void jt_drop_range_promises(CallBase *call, unsigned argument) {
  if (!isa<MemIntrinsic>(call))
    return;
  dropMetadata(call, {LLVMContext::MD_tbaa_struct});
  for (auto kind :
       {Attribute::Alignment, Attribute::Dereferenceable, Attribute::DereferenceableOrNull})
    call->removeParamAttr(argument, kind);
}

void jt_set_tags(Instruction *access, MDNode *tbaa, MDNode *within, MDNode *apart) {
  access->setAAMetadata(AAMDNodes(tbaa, nullptr, within, apart, nullptr));
}

void jt_set_fast_math(Instruction *instruction, unsigned bits) {
  FastMathFlags flags;
  flags.setAllowReassoc(bits & FastMathFlags::AllowReassoc);
  flags.setNoNaNs(bits & FastMathFlags::NoNaNs);
  flags.setNoInfs(bits & FastMathFlags::NoInfs);
  flags.setNoSignedZeros(bits & FastMathFlags::NoSignedZeros);
  flags.setAllowReciprocal(bits & FastMathFlags::AllowReciprocal);
  flags.setAllowContract(bits & FastMathFlags::AllowContract);
  flags.setApproxFunc(bits & FastMathFlags::ApproxFunc);
  instruction->copyFastMathFlags(flags);
}

void jt_set_gep_flags(GetElementPtrInst *gep, bool inBounds, bool nusw, bool nuw) {
  gep->setNoWrapFlags((inBounds ? GEPNoWrapFlags::inBounds() : GEPNoWrapFlags::none()) |
                      (nusw ? GEPNoWrapFlags::noUnsignedSignedWrap() : GEPNoWrapFlags::none()) |
                      (nuw ? GEPNoWrapFlags::noUnsignedWrap() : GEPNoWrapFlags::none()));
}

void jt_set_branch_weights(Instruction *terminator, const uint32_t *weights, size_t count) {
  setBranchWeights(*terminator, ArrayRef(weights, count), /*IsExpected=*/false);
}

void jt_set_loop_id(Instruction *terminator, MDNode *id) {
  terminator->setMetadata(LLVMContext::MD_loop, id);
}

MDNode *jt_self_referential_node(LLVMContext *context, Metadata *const *rest, size_t count) {
  SmallVector<Metadata *, 8> operands{nullptr};
  operands.append(rest, rest + count);
  MDNode *node = MDNode::getDistinct(*context, operands);
  node->replaceOperandWith(0, node);
  return node;
}

Constant *jt_reinterpret(Module *module, Constant *constant, Type *type) {
  return ConstantFoldLoadFromConst(constant, type, module->getDataLayout());
}

PHINode *jt_new_phi(BasicBlock *block, Type *type, unsigned capacity) {
  return PHINode::Create(type, capacity, "", block->begin());
}

void jt_set_incoming(BasicBlock *block, PHINode *const *phis, size_t phiCount,
                     BasicBlock *const *sources, size_t sourceCount, Value *const *values) {
  struct Source {
    BasicBlock *block;
    Value *const *values;
    unsigned edges, entries;
  };
  SmallVector<Source, 8> all;
  SmallDenseMap<BasicBlock *, unsigned, 16> indices;
  for (size_t index = 0; index < sourceCount; ++index)
    if (indices.try_emplace(sources[index], all.size()).second)
      all.push_back({sources[index], values + index * phiCount, 0, 0});
  for (BasicBlock *predecessor : predecessors(block)) {
    auto [slot, isUnreachable] = indices.try_emplace(predecessor, all.size());
    if (isUnreachable)
      all.push_back({predecessor, nullptr, 0, 0});
    ++all[slot->second].edges;
  }
  for (size_t column = 0; column < phiCount; ++column) {
    PHINode *phi = phis[column];
    auto valueFrom = [&](const Source &source) {
      return source.values ? source.values[column] : PoisonValue::get(phi->getType());
    };
    // Entries that are still right keep their order; the rest are overwritten or popped.
    unsigned kept = 0;
    for (unsigned entry = 0; entry < phi->getNumIncomingValues(); ++entry) {
      auto slot = indices.find(phi->getIncomingBlock(entry));
      if (slot == indices.end() || all[slot->second].entries == all[slot->second].edges)
        continue;
      Source &source = all[slot->second];
      Value *value = source.values ? valueFrom(source) : phi->getIncomingValue(entry);
      if (phi->getIncomingValue(kept) != value)
        phi->setIncomingValue(kept, value);
      phi->setIncomingBlock(kept++, source.block);
      ++source.entries;
    }
    while (phi->getNumIncomingValues() > kept)
      phi->removeIncomingValue(phi->getNumIncomingValues() - 1, /*DeletePHIIfEmpty=*/false);
    for (Source &source : all)
      for (unsigned entry = std::exchange(source.entries, 0); entry < source.edges; ++entry)
        phi->addIncoming(valueFrom(source), source.block);
  }
}

void jt_spread_landing_pad(LandingPadInst *pad, BasicBlock *const *landings, size_t count) {
  BasicBlock *home = pad->getParent();
  pad->removeFromParent();
  SSAUpdater values;
  values.Initialize(pad->getType(), "");
  SmallVector<BasicBlock *, 8> blocks(landings, landings + count);
  blocks.push_back(home);
  for (BasicBlock *block : blocks) {
    SmallVector<BasicBlock *, 8> unwinding;
    for (BasicBlock *predecessor : predecessors(block))
      if (auto *invoke = dyn_cast<InvokeInst>(&predecessor->back()))
        if (invoke->getUnwindDest() == block)
          unwinding.push_back(predecessor);
    if (unwinding.empty())
      continue;
    if (block == home || unwinding.size() != pred_size(block))
      block = SplitBlockPredecessors(block, unwinding, "", static_cast<DomTreeUpdater *>(nullptr));
    Instruction *copy = pad->clone();
    copy->insertInto(block, block->getFirstNonPHIIt());
    values.AddAvailableValue(block, copy);
  }
  bool used = !pad->use_empty();
  jt_delete(pad, used ? values.GetValueInMiddleOfBlock(home) : nullptr);
}

char *jt_verify(Function *function) {
  std::string message;
  raw_string_ostream stream(message);
  return verifyFunction(*function, &stream) ? LLVMCreateMessage(message.c_str()) : nullptr;
}

} // extern "C"

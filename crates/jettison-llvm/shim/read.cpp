// Facts that LLVM's C API gives slowly or not at all. src/shim.rs declares the same functions and
// structs, and documents them.

#include "llvm-c/Core.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;

namespace jettison {

template <typename T> struct Slice {
  const T *data;
  size_t length;
};

template struct Slice<char>;
template struct Slice<Metadata *>;

struct BlockFacts {
  BasicBlock *block;
  uint32_t firstSuccessor, successorCount;
  LLVMOpcode leader, terminator;
  bool hasPhis, addressTaken;
};

struct FunctionFacts {
  Slice<BlockFacts> blocks;
  Slice<uint32_t> successors;
  uint32_t entry, instructionCount;
};

struct InstructionFacts {
  Value *value;
  Type *type;
  uint32_t firstOperand, operandCount;
  LLVMOpcode opcode;
  bool used, hasFlags, hasMetadata;
};

struct BlockContents {
  Slice<InstructionFacts> instructions;
  Slice<Value *> operands;
};

struct AccessFacts {
  uint64_t align;
  LLVMAtomicOrdering ordering;
  bool isVolatile;
};

struct Attachments {
  MDNode *tbaa, *within, *apart;
  uint64_t dereferenceable, align;
  bool noUndef, invariant, valueFacts;
};

struct GepTerm {
  uint32_t operand;
  int64_t scale;
};

struct GepSteps {
  Slice<GepTerm> terms;
  int64_t offset;
  uint32_t indexBits;
  bool linear;
};

struct CallFacts {
  void *attributes;
  Function *callee;
  uint32_t argumentCount, inputCount;
  bool library, mustTail, assembly, sideEffects, bundles, bundlesRead, bundlesWrite;
};

struct AttributeValues {
  uint64_t dereferenceable, dereferenceableOrNull, align, pointeeSize;
  int32_t sizeArgument, countArgument;
  uint8_t arguments, inaccessible, errnoMemory, other;
  bool keepsToRead, keepsToWrite, returnsToRead, returnsToWrite;
  bool allocates, frees, zeroed, uninitialized;
};

struct GlobalFacts {
  uint64_t align;
  bool declared, maybeAbsent, local, interposable, exact, hasSection, hasComdat;
};

struct Scanner {
  explicit Scanner(Module &module)
      : layout(module.getDataLayout()), libraries(module.getTargetTriple()), library(libraries) {}

  const DataLayout &layout;
  TargetLibraryInfoImpl libraries;
  TargetLibraryInfo library;
  SmallVector<BlockFacts, 0> blocks;
  SmallVector<uint32_t, 0> successors, weights;
  SmallVector<InstructionFacts, 0> instructions;
  SmallVector<Value *, 0> operands;
  SmallVector<GepTerm, 0> terms;
};

template <typename Range> static auto slice(const Range &range) {
  return Slice<std::decay_t<decltype(*range.data())>>{range.data(), range.size()};
}

// Attribute lists and sets are one pointer each, but have no public way to be made from it.
template <typename To, typename From> static To handleAs(From from) {
  static_assert(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To>);
  To to;
  std::memcpy(static_cast<void *>(&to), static_cast<const void *>(&from), sizeof(To));
  return to;
}

static LLVMOpcode opcodeOf(const Instruction &instruction) {
  switch (instruction.getOpcode()) {
#define HANDLE_INST(number, name, type)                                                            \
  case number:                                                                                     \
    return LLVM##name;
#include "llvm/IR/Instruction.def"
  default:
    llvm_unreachable("Instruction.def lists every opcode");
  }
}

static uint64_t firstInteger(const MDNode *node) {
  return mdconst::extract<ConstantInt>(node->getOperand(0))->getLimitedValue();
}

static_assert(uint8_t(ModRefInfo::Ref) == 1 && uint8_t(ModRefInfo::Mod) == 2, "as in Touch");
static_assert(int(AtomicOrdering::Acquire) == LLVMAtomicOrderingAcquire &&
              int(AtomicOrdering::SequentiallyConsistent) ==
                  LLVMAtomicOrderingSequentiallyConsistent);

extern "C" {

Scanner *jt_scanner_new(Module *module) { return new Scanner(*module); }

void jt_scanner_free(Scanner *scanner) { delete scanner; }

FunctionFacts jt_scan_function(Scanner *scanner, Function *function) {
  scanner->library = TargetLibraryInfo(scanner->libraries, function);
  scanner->blocks.assign(function->getMaxBlockNumber(),
                         BlockFacts{nullptr, 0, 0, LLVMRet, LLVMRet, false, false});
  scanner->successors.clear();
  uint32_t instructionCount = 0;
  for (BasicBlock &block : *function) {
    for (Instruction &it : block) {
      __builtin_prefetch(it.op_begin());
      ++instructionCount;
    }
    auto leader = block.begin();
    while (isa<PHINode>(leader))
      ++leader;
    uint32_t first = scanner->successors.size();
    for (BasicBlock *successor : successors(&block.back()))
      scanner->successors.push_back(successor->getNumber());
    scanner->blocks[block.getNumber()] = {&block,
                                          first,
                                          uint32_t(scanner->successors.size() - first),
                                          opcodeOf(*leader),
                                          opcodeOf(block.back()),
                                          leader != block.begin(),
                                          block.hasAddressTaken()};
  }
  return {slice(scanner->blocks), slice(scanner->successors), function->front().getNumber(),
          instructionCount};
}

BlockContents jt_scan_block(Scanner *scanner, BasicBlock *block) {
  auto &operands = scanner->operands;
  scanner->instructions.clear();
  operands.clear();
  for (Instruction &it : *block) {
    uint32_t first = operands.size();
    if (it.isTerminator()) {
      for (Value *operand : it.operand_values())
        if (!isa<BasicBlock>(operand))
          operands.push_back(operand);
    } else if (!isa<PHINode>(it)) {
      for (Value *operand : it.operand_values())
        operands.push_back(operand);
    }
    scanner->instructions.push_back(
        {&it, it.getType(), first, uint32_t(operands.size() - first), opcodeOf(it), !it.use_empty(),
         it.getRawSubclassOptionalData() != 0, it.hasMetadataOtherThanDebugLoc()});
  }
  return {slice(scanner->instructions), slice(operands)};
}

void jt_incoming(PHINode *phi, Value **byBlockNumber) {
  for (unsigned index = 0; index < phi->getNumIncomingValues(); ++index)
    byBlockNumber[phi->getIncomingBlock(index)->getNumber()] = phi->getIncomingValue(index);
}

AccessFacts jt_access(Instruction *access) {
  auto facts = [](auto *it, AtomicOrdering ordering) {
    return AccessFacts{it->getAlign().value(), LLVMAtomicOrdering(ordering), it->isVolatile()};
  };
  if (auto *load = dyn_cast<LoadInst>(access))
    return facts(load, load->getOrdering());
  if (auto *store = dyn_cast<StoreInst>(access))
    return facts(store, store->getOrdering());
  if (auto *update = dyn_cast<AtomicRMWInst>(access))
    return facts(update, update->getOrdering());
  auto *exchange = cast<AtomicCmpXchgInst>(access);
  return facts(exchange, exchange->getMergedOrdering());
}

void jt_attachments(Instruction *instruction, Attachments *out) {
  // Erasing nothing is the one way to see every attachment without having them copied and sorted.
  instruction->eraseMetadataIf([out](unsigned kind, MDNode *node) {
    switch (kind) {
    case LLVMContext::MD_tbaa:
      out->tbaa = node;
      break;
    case LLVMContext::MD_alias_scope:
      out->within = node;
      break;
    case LLVMContext::MD_noalias:
      out->apart = node;
      break;
    case LLVMContext::MD_dereferenceable:
      out->dereferenceable = firstInteger(node);
      break;
    case LLVMContext::MD_noundef:
      out->noUndef = true;
      break;
    case LLVMContext::MD_invariant_load:
      out->invariant = true;
      break;
    case LLVMContext::MD_align:
      out->align = firstInteger(node);
      [[fallthrough]];
    case LLVMContext::MD_range:
    case LLVMContext::MD_nonnull:
    case LLVMContext::MD_noalias_addrspace:
    case LLVMContext::MD_fpmath:
    case LLVMContext::MD_captures:
      out->valueFacts = true;
      break;
    default:
      break;
    }
    return false;
  });
}

GepSteps jt_gep_steps(Scanner *scanner, GEPOperator *gep) {
  const DataLayout &layout = scanner->layout;
  unsigned bits = layout.getIndexSizeInBits(gep->getPointerAddressSpace());
  if (!gep->getType()->isPointerTy() || bits > 64)
    return {};
  scanner->terms.clear();
  uint64_t offset = 0;
  uint32_t operand = 1;
  for (auto step = gep_type_begin(gep), end = gep_type_end(gep); step != end; ++step, ++operand) {
    auto *constant = dyn_cast<ConstantInt>(step.getOperand());
    if (constant && constant->isZero())
      continue;
    StructType *fields = step.getStructTypeOrNull();
    TypeSize size = fields
                        ? layout.getStructLayout(fields)->getElementOffset(constant->getZExtValue())
                        : step.getSequentialElementStride(layout);
    if (size.isScalable())
      return {};
    if (fields)
      offset += size.getFixedValue();
    else if (!constant)
      scanner->terms.push_back({operand, SignExtend64(size.getFixedValue(), bits)});
    else if (constant->getBitWidth() <= 64)
      offset += size.getFixedValue() * constant->getSExtValue();
    else
      offset += size.getFixedValue() * constant->getValue().getRawData()[0];
  }
  return {slice(scanner->terms), SignExtend64(offset, bits), bits, true};
}

CallFacts jt_call(Scanner *scanner, CallBase *call) {
  Function *callee = call->getCalledFunction();
  auto *assembly = dyn_cast<InlineAsm>(call->getCalledOperand());
  bool bundles = call->hasOperandBundles();
  LibFunc known;
  return {call->getAttributes().getRawPointer(),
          callee,
          call->arg_size(),
          call->data_operands_size(),
          callee && callee->isDeclaration() && !callee->isIntrinsic() &&
              scanner->library.getLibFunc(*call, known) && scanner->library.has(known),
          isa<CallInst>(call) && cast<CallInst>(call)->isMustTailCall(),
          assembly != nullptr,
          assembly && assembly->hasSideEffects(),
          bundles,
          bundles && call->hasReadingOperandBundles(),
          bundles && call->hasClobberingOperandBundles()};
}

bool jt_fits_callee(CallBase *call) {
  auto *callee = dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
  return callee && callee->getFunctionType() == call->getFunctionType();
}

int32_t jt_freed_argument(Scanner *scanner, CallBase *call) {
  Value *freed = getFreedOperand(call, &scanner->library);
  return freed ? int32_t(find(call->args(), freed) - call->arg_begin()) : -1;
}

Slice<char> jt_intrinsic_name(Function *function) {
  Intrinsic::ID id = function->getIntrinsicID();
  return slice(id ? Intrinsic::getBaseName(id) : StringRef());
}

void *jt_function_attributes(Function *function) {
  return function->getAttributes().getRawPointer();
}

void *jt_library_attributes(Scanner *scanner, Function *function) {
  AttributeList declared = function->getAttributes();
  inferNonMandatoryLibFuncAttrs(*function, scanner->library);
  void *inferred = jt_function_attributes(function);
  function->setAttributes(declared);
  return inferred;
}

void *jt_attribute_set(void *list, unsigned index) {
  return handleAs<void *>(handleAs<AttributeList>(list).getAttributes(index));
}

bool jt_has_attribute(void *set, unsigned kind) {
  return handleAs<AttributeSet>(set).hasAttribute(Attribute::AttrKind(kind));
}

AttributeValues jt_attribute_values(Scanner *scanner, void *raw) {
  auto set = handleAs<AttributeSet>(raw);
  uint64_t pointeeSize = 0;
  for (Type *pointee : {set.getByValType(), set.getByRefType(), set.getStructRetType()})
    if (pointee && pointee->isSized())
      pointeeSize = scanner->layout.getTypeAllocSize(pointee).getKnownMinValue();
  auto size = set.getAllocSizeArgs();
  MemoryEffects memory = set.getMemoryEffects();
  MemoryEffects hidden = memory.getWithoutLoc(IRMemLocation::ArgMem)
                             .getWithoutLoc(IRMemLocation::ErrnoMem)
                             .getWithoutLoc(IRMemLocation::Other);
  CaptureInfo captures = set.getCaptureInfo();
  auto is = [&](AllocFnKind kind) { return (set.getAllocKind() & kind) != AllocFnKind::Unknown; };
  return {set.getDereferenceableBytes(),
          set.getDereferenceableOrNullBytes(),
          set.getAlignment().valueOrOne().value(),
          pointeeSize,
          size ? int32_t(size->first) : -1,
          size && size->second ? int32_t(*size->second) : -1,
          uint8_t(memory.getModRef(IRMemLocation::ArgMem)),
          uint8_t(hidden.getModRef()),
          uint8_t(memory.getModRef(IRMemLocation::ErrnoMem)),
          uint8_t(memory.getModRef(IRMemLocation::Other)),
          capturesAnyProvenance(captures.getOtherComponents()),
          capturesFullProvenance(captures.getOtherComponents()),
          capturesAnyProvenance(captures.getRetComponents()),
          capturesFullProvenance(captures.getRetComponents()),
          is(AllocFnKind::Alloc),
          is(AllocFnKind::Free),
          is(AllocFnKind::Zeroed),
          is(AllocFnKind::Uninitialized)};
}

bool jt_is_special_slot(AllocaInst *slot) {
  return slot->isSwiftError() || slot->isUsedWithInAlloca();
}

bool jt_entry_count(Function *function, uint64_t *out) {
  auto count = function->getEntryCount();
  *out = count ? count->getCount() : 0;
  return count.has_value();
}

Slice<uint32_t> jt_branch_weights(Scanner *scanner, Instruction *terminator) {
  MDNode *profile = getValidBranchWeightMDNode(*terminator);
  scanner->weights.clear();
  if (profile)
    extractBranchWeights(profile, scanner->weights);
  return slice(scanner->weights);
}

MDNode *jt_loop_id(BasicBlock *latch) { return latch->back().getMetadata(LLVMContext::MD_loop); }

GlobalFacts jt_global(Scanner *scanner, GlobalValue *global) {
  return {global->getPointerAlignment(scanner->layout).value(),
          global->isDeclaration(),
          global->hasExternalWeakLinkage(),
          global->hasLocalLinkage(),
          global->isInterposable() || global->hasAppendingLinkage(),
          global->isDefinitionExact(),
          global->hasSection(),
          global->hasComdat()};
}

bool jt_has_fixed_size(Type *type) { return type->isSized() && !type->isScalableTy(); }

bool jt_is_token_like(Type *type) { return type->isTokenLikeTy(); }

uint32_t jt_index_bits(Scanner *scanner, unsigned space) {
  return scanner->layout.getIndexSizeInBits(space);
}

bool jt_is_integral(Scanner *scanner, unsigned space) {
  return !scanner->layout.isNonIntegralAddressSpace(space);
}

uint32_t jt_constant_words(Constant *constant, uint64_t *out, uint32_t capacity) {
  APInt bits = isa<ConstantInt>(constant) ? cast<ConstantInt>(constant)->getValue()
                                          : cast<ConstantFP>(constant)->getValue().bitcastToAPInt();
  std::copy_n(bits.getRawData(), std::min(bits.getNumWords(), capacity), out);
  return bits.getActiveWords();
}

Slice<Metadata *> jt_metadata_operands(Metadata *metadata) {
  static_assert(sizeof(MDOperand) == sizeof(Metadata *));
  auto *node = dyn_cast_or_null<MDNode>(metadata);
  if (!node)
    return {};
  return {reinterpret_cast<Metadata *const *>(node->op_begin()), node->getNumOperands()};
}

Slice<char> jt_metadata_string(Metadata *metadata) {
  auto *string = dyn_cast_or_null<MDString>(metadata);
  return slice(string ? string->getString() : StringRef());
}

bool jt_metadata_integer(Metadata *metadata, uint64_t *out) {
  auto *integer = mdconst::dyn_extract_or_null<ConstantInt>(metadata);
  *out = integer ? integer->getLimitedValue() : 0;
  return integer != nullptr;
}

} // extern "C"
} // namespace jettison

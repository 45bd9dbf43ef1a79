// Reads and writes modules as opt does. The C API gives no position for an error, leaves a missing
// data layout unset, and holds several copies of what it prints.

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

/// Somewhere to put bytes: `Sink` in src/tool/mod.rs.
struct Sink {
  void (*append)(void *target, const char *bytes, size_t length);
  void *target;
};

namespace {

class SinkStream : public raw_ostream {
  Sink sink;
  uint64_t written = 0;

  void write_impl(const char *bytes, size_t length) override {
    sink.append(sink.target, bytes, length);
    written += length;
  }
  uint64_t current_pos() const override { return written; }

public:
  explicit SinkStream(Sink sink) : sink(sink) {}
  ~SinkStream() override { flush(); }
};

/// A module that names a target but no layout has that target's.
std::optional<std::string> impliedLayout(StringRef target, StringRef layout) {
  Triple triple(target);
  if (!layout.empty() || triple.getArch() == Triple::UnknownArch)
    return std::nullopt;
  return triple.computeDataLayout();
}

} // namespace

/// `bytes[length]` must be zero. On failure `line` is 0 or less if the error has no position.
extern "C" LLVMModuleRef jettison_shim_parse(LLVMContextRef context, const char *name,
                                             const char *bytes, size_t length, Sink message,
                                             int *line, int *column) {
  SMDiagnostic error;
  MemoryBufferRef buffer(StringRef(bytes, length), name);
  if (auto module = parseIR(buffer, error, *unwrap(context), ParserCallbacks(impliedLayout)))
    return wrap(module.release());
  SinkStream(message) << error.getMessage();
  *line = error.getLineNo();
  *column = error.getColumnNo() + 1;
  return nullptr;
}

/// Returns whether the module is valid. If not, names the first function at fault, if any is.
extern "C" bool jettison_shim_verify(LLVMModuleRef module, Sink message, Sink function) {
  SinkStream out(message);
  if (!verifyModule(*unwrap(module)))
    return true;
  for (Function &candidate : *unwrap(module))
    if (!candidate.isDeclaration() && verifyFunction(candidate, &out)) {
      SinkStream name(function);
      candidate.printAsOperand(name, false);
      return false;
    }
  return !verifyModule(*unwrap(module), &out);
}

extern "C" void jettison_shim_write(LLVMModuleRef module, bool text, Sink sink) {
  SinkStream out(sink);
  if (text)
    unwrap(module)->print(out, nullptr);
  else
    WriteBitcodeToFile(*unwrap(module), out, /*ShouldPreserveUseListOrder=*/true);
}

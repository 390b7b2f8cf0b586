#pragma once

#include <span>
#include <vector>

#include "classfile/bytecode.h"
#include "classfile/verifier/budget.h"
#include "classfile/verifier/type_system.h"

namespace classfile::verifier {

/// The method being verified, decoded. One Body serves all of a class's methods in turn, to reuse its memory.
class Body {
public:
  Body(const ClassFile& file, TypeSystem& types, Budget& budget) : file(file), types(types), budget(budget) {}

  /// Decodes the method's code, and checks its table of handlers.
  void read(const MethodInfo& method);

  const MethodInfo& method() const { return *method_; }
  const Code& code() const { return *method_->code; }
  std::span<const Bytecode> instructions() const { return instructions_; }
  /// Null unless an instruction starts at `bci`, which may be any number.
  const Bytecode* instruction_at(std::uint32_t bci) const {
    return bci < places_.size() && places_[bci].number != 0 ? &instructions_[places_[bci].number - 1] : nullptr;
  }
  bool is_boundary(std::uint32_t bci) const { return bci == code().bytes.size() || instruction_at(bci); }
  /// Whether a handler's range starts here.
  bool starts_range(std::uint32_t bci) const { return places_[bci].starts_range; }

  /// The static constraints on one instruction (JVMS 4.9.1). Makes it the one that errors point at.
  void check(const Bytecode& instruction);

  /// Calls `visit(target, frame)` for each handler that covers `bci`, with the frame in which that would start.
  template <class Visit>
  void for_each_handler(std::uint32_t bci, Types locals, bool must_construct, Visit visit) {
    budget.spend(caught_.size());
    for (std::size_t row = 0; row < caught_.size(); ++row)
      if (const ExceptionHandler& handler = code().handlers[row]; handler.start <= bci && bci < handler.end)
        visit(handler.target, FrameView{locals, {&caught_[row], 1}, must_construct});
  }

  const ClassFile& file;
  TypeSystem& types;
  Budget& budget;
  std::uint32_t position = 0;  ///< the bci that errors point at

private:
  struct Place {
    std::uint16_t number = 0;  ///< of the instruction that starts here, from 1
    bool starts_range = false;
  };

  void read_handlers();

  const MethodInfo* method_ = nullptr;
  std::vector<Bytecode> instructions_;
  std::vector<Place> places_;      ///< by bci
  std::vector<ValueType> caught_;  ///< by handler
};

/// Throws Error::Kind::class_format.
[[noreturn, gnu::cold]] void reject_table(std::string_view reason);

}  // namespace classfile::verifier

#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "formula/exact_operation.hpp"
#include "sgdcert/formula/formula.hpp"
#include "sgdcert/numeric/errors.hpp"

namespace sgdcert {

/// A formula is certainly outside its domain.
class Undefined : public InputError {
 public:
  using InputError::InputError;
};

/// An operator from `add` to `max`, for any number type that has the usual functions.
template <class Value>
Value apply_operator(Op op, const Value& a, const Value& b) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return pow(a, b);
    case Op::negate: return -a;
    case Op::exp: return exp(a);
    case Op::log: return log(a);
    case Op::sqrt: return sqrt(a);
    case Op::sin: return sin(a);
    case Op::cos: return cos(a);
    case Op::abs: return abs(a);
    case Op::floor: return floor(a);
    case Op::ceil: return -floor(-a);
    case Op::max: return max(a, b);
    case Op::min: return min(a, b);
    case Op::choose:
    case SGDCERT_NOT_OPERATIONS: break;
  }
  throw std::logic_error("this operator has no value from two numbers");
}

inline bool is_transcendental(Op op) {
  return op == Op::exp || op == Op::log || op == Op::sin || op == Op::cos;
}

/// The one walk over formulas. Shared parts are computed once, and constant parts once for all indices.
///
/// An Algebra supplies the number type `Value`, in which a condition is 1 or 0, and
///   is_leaf(formula)      whether it wants this node whole, as it gets all from `sum` to `read`;
///   leaf(formula)
///   apply(formula, a, b)  an operator from `add` to `both`; a unary one gets its operand twice;
///   truth(value)          empty if the condition is not settled;
///   blend(value, a, b)    `if` on such a condition; a branch that is undefined is null.
template <class Algebra>
class Evaluator {
 public:
  using Value = typename Algebra::Value;
  using Slot = std::size_t;

  template <class... Arguments>
  explicit Evaluator(Arguments&&... arguments) : algebra_(std::forward<Arguments>(arguments)...) {}

  Slot add(const Formula& formula) {
    if (const auto known = slots_.find(formula); known != slots_.end()) return known->second;
    Instruction instruction{formula, formula.op(), formula.is_constant(),
                            formula.depends_on(Formula::state())};
    instruction.is_leaf = formula.op() < Op::add || formula.op() > Op::choose || Algebra::is_leaf(formula);
    if (!instruction.is_leaf) {
      for (std::size_t i = 0; i < 3; ++i) {
        instruction.operands[i] = add(formula[std::min(i, formula.operands().size() - 1)]);
      }
    }
    if (instructions_.size() >= Formula::max_nodes) {
      throw InputError("the formula expands past the limit of " + std::to_string(Formula::max_nodes) +
                       " operations");
    }
    if (!instruction.is_constant) {
      const bool squares = formula.op() == Op::power && formula[1] == Formula(2);
      ++(is_transcendental(formula.op()) || (formula.op() == Op::power && !squares) ? functions_
                                                                                    : operations_);
    }
    instructions_.push_back(std::move(instruction));
    return slots_[formula] = instructions_.size() - 1;
  }

  /// Valid until the next `add` or `move`.
  const Value& operator[](Slot slot) {
    if (!instructions_[slot].value) instructions_[slot].value.emplace(compute(instructions_[slot]));
    return *instructions_[slot].value;
  }

  Value operator()(const Formula& formula) { return (*this)[add(formula)]; }

  /// Gives the variables new values, through the algebra's `move`.
  template <class... Position>
  void move(const Position&... position) {
    for (Instruction& instruction : instructions_) {
      if (!instruction.is_constant) instruction.value.reset();
    }
    algebra_.move(position...);
  }

  /// The same, where only the state changes.
  template <class... Position>
  void move_state(const Position&... position) {
    for (Instruction& instruction : instructions_) {
      if (instruction.uses_state) instruction.value.reset();
    }
    algebra_.move(position...);
  }

  Algebra& algebra() { return algebra_; }
  /// The cost of one evaluation, where arithmetic costs 1.
  double weight(double function_cost) const { return 1 + operations_ + function_cost * functions_; }

 private:
  struct Instruction {
    Formula formula;
    Op op;
    bool is_constant;
    bool uses_state;
    bool is_leaf = false;
    std::array<Slot, 3> operands{};
    std::optional<Value> value;
  };

  Value compute(const Instruction& instruction) {
    if (instruction.is_leaf) return algebra_.leaf(instruction.formula);
    const auto [first, second, third] = instruction.operands;
    const Value& a = (*this)[first];
    if (instruction.op != Op::choose) return algebra_.apply(instruction.formula, a, (*this)[second]);
    if (const std::optional<bool> holds = algebra_.truth(a)) return (*this)[*holds ? second : third];
    return algebra_.blend(a, branch(second), branch(third));
  }

  const Value* branch(Slot slot) {
    try {
      return &(*this)[slot];
    } catch (const Undefined&) {
      return nullptr;
    }
  }

  Algebra algebra_;
  std::vector<Instruction> instructions_;
  std::unordered_map<Formula, Slot> slots_;
  double operations_ = 0;
  double functions_ = 0;
};

}  // namespace sgdcert

#include "recurrence/families/family_reads.hpp"
#include "recurrence/queries/answering.hpp"
#include "recurrence/tail/tail.hpp"
#include "sgdcert/numeric/decimal.hpp"

namespace sgdcert {
namespace {

/// The bound without its constant factor.
std::optional<Formula> shape_of(const Formula& bound) {
  if (bound.is_constant()) return 1;
  if (bound.op() != Op::multiply && bound.op() != Op::divide) return {};
  if (const auto left = shape_of(bound[0])) return bound.with_operands({*left, bound[1]});
  const auto right = bound.op() == Op::multiply ? shape_of(bound[1]) : std::nullopt;
  return right ? std::optional(bound[0] * *right) : std::nullopt;
}

std::string true_order(const Formula& formula, const Integer& first, const Options& options) {
  return answer({}, options,
                [&](Finding& finding, Budget& budget) {
                  const Budget::OpenEnded open_ended(budget);
                  const FamilyReads families(formula, {first}, budget);
                  const auto [largest, is_taken] = highest_value(formula, {first}, families, budget);
                  if (!is_taken) return;
                  Probe probe(double_bits, budget);
                  for (const Integer& threshold : tail_thresholds(first)) {
                    try {
                      Tail tail(threshold, tail_order(0), probe);
                      const Expansion expansion = tail.expand(largest);
                      if (expansion.empty() || !expansion[0].coefficient().is_positive()) continue;
                      finding.method = fmt::format("; {} is of order {}", formula.text(),
                                                   tail.expansions().formula(expansion[0].scale).text());
                      return;
                    } catch (const NotShown&) {
                      // Further out, perhaps.
                    }
                  }
                })
      .method;
}

}  // namespace

std::optional<std::string> suggest_repair(const Formula& condition, const Range& range,
                                          const Options& options, const System& given) {
  const bool is_bound = condition.op() == Op::less || condition.op() == Op::less_equal;
  if (!is_bound || !condition[0].contains(Op::read) || condition[1].contains(Op::read)) return {};
  const Formula shape = shape_of(condition[1]).value_or(condition[1]);
  // Advice is not worth a long wait.
  const Options brief = with_effort(options, 0.1);
  try {
    if (decide(shape > 0, range, brief).verdict != Verdict::proved) return {};
    const Finding best = supremum(condition[0] / shape, range, brief, given);
    if (!best.value) return {};
    const bool is_quotient = shape.op() == Op::divide && shape[0] == Formula(1);
    const Formula c = Formula::variable("C");
    const std::string form = (condition[0] <= (is_quotient ? c / shape[1] : c * shape)).text();
    if (best.value->is_finite()) {
      const auto [lo, hi] = to_decimal(*best.value, options.digits);
      return fmt::format("the least C with {} is {}", form,
                         lo == hi ? lo : fmt::format("in [{}, {}]", lo, hi));
    }
    return fmt::format("no constant C gives {}{}", form, true_order(condition[0], range.first, brief));
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace sgdcert

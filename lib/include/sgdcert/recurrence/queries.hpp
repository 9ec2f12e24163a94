#pragma once

// The questions that a claims file can ask. Each call raises the precision by itself, answers `unknown`
// with a reason when its method or budget runs out, and throws InputError for an undefined formula or a
// recurrence that no sequence obeys. Formulas may have no variable but `Formula::index()`.
//
// A family's members are the sequences that go on up to the last index that the question reads. `given` holds
// further lines that they must obey.

#include <optional>

#include "sgdcert/formula/formula.hpp"
#include "sgdcert/formula/system.hpp"
#include "sgdcert/numeric/finding.hpp"
#include "sgdcert/numeric/options.hpp"

namespace sgdcert {

/// The indices first..last, or all from `first` on.
struct Range {
  Integer first;
  std::optional<Integer> last = std::nullopt;
};

/// The value of a formula with no variable. Where it reads families, its largest value for any members.
Finding show(const Formula& formula, const Options& options = {}, const System& given = {});
/// The enclosure from `show`. Throws Undecided if there is none.
Interval enclose(const Formula& formula, const Options& options = {});
/// The exact value of a formula with no variable, if it is rational and within reach.
std::optional<Rational> exact_value(const Formula& formula, const Options& options = {});

/// Proves or refutes a condition with no variable.
Finding decide(const Formula& condition, const Options& options = {}, const System& given = {});
/// Proves a condition for every index in the range, or refutes it at the least index that can be certified.
Finding decide(const Formula& condition, const Range& range, const Options& options = {},
               const System& given = {});
/// For a refuted bound u(k) <= C g(k): the least C that works, or that none does and the true order.
std::optional<std::string> suggest_repair(const Formula& condition, const Range& range,
                                          const Options& options = {}, const System& given = {});

/// The least index at which the condition holds, in `exact`. The value is infinite if there is none.
/// Each family is read at its largest value.
Finding first_index(const Formula& condition, const Range& range, const Options& options = {},
                    const System& given = {});
/// The least upper bound over the range and all members, which may be infinite.
Finding supremum(const Formula& formula, const Range& range, const Options& options = {},
                 const System& given = {});
/// The limit of the largest value as the index grows, which may be infinite.
Finding limit(const Formula& formula, const Options& options = {}, const System& given = {});

}  // namespace sgdcert

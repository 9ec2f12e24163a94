#pragma once

// Exact equalities, which no precision can show.

#include "recurrence/engine/probe.hpp"
#include "recurrence/symbolic/normal_form.hpp"

namespace sgdcert {

/// The one number in an interval, if it has only one and that is of moderate size.
std::optional<Formula> as_number(const Interval& values);

/// A floor, a table entry or a value of a sequence, as a number, a closed form or the step from the value
/// before.
std::optional<Formula> unrolled(const Formula& constant, const Interval& value, Probe& probe);

/// Whether the laws of powers and logarithms make a constant formula zero.
bool is_symbolic_zero(const Formula& constant, Probe& probe);

/// Whether a formula that is zero at the span's first index is zero on all of it.
bool stays_zero(const Formula& formula, const Span& span, Probe& probe);

/// Whether `0 relation slack` passes from each index of the forms' domain to the next, where the slack
/// compares a sequence with a bound. The domain starts at `first`.
bool is_inductive(Op relation, const Formula& slack, const Integer& first, NormalForms& forms, Probe& probe);

}  // namespace sgdcert

#pragma once

#include <functional>

#include "problem/data/design_norms.hpp"
#include "problem/data/enclosures.hpp"

namespace sgdcert::problem {

/// Newton's method proposes a point, and the gradient there bounds its distance from the minimiser. Narrows
/// what depends on the minimiser until it has the digits, or the Real gives no more.
/// `step_for(weights)` gives Newton's step for the rows weighted so.
template <class Real>
void enclose_minimiser(const Design<Real>& design, const DesignNorms<Real>& norms, int digits,
                       DataEnclosures& known,
                       const std::function<std::optional<NewtonStep<Real>>(const Vector<Real>&)>& step_for);

}  // namespace sgdcert::problem

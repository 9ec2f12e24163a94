#pragma once

#include "problem/data/design_norms.hpp"

namespace sgdcert::problem {

/// f and its gradient at one point. The slope of a row is the derivative of its loss in a.x.
template <class Real>
struct Evaluation {
  BasicInterval<Real> value;
  std::vector<BasicInterval<Real>> gradient;
  BasicInterval<Real> sample_gradient;  ///< rms(slope |a|).
  Vector<Real> weights;  ///< Logistic loss only: the roots of its second derivatives, untrusted.
};

/// A guess takes exponentials from the C library, which is faster and proves nothing.
enum class Trust { guess, proof };

template <class Real>
Evaluation<Real> evaluate(const Design<Real>& design, const DesignNorms<Real>& norms,
                          const std::vector<BasicInterval<Real>>& x, Trust trust);

}  // namespace sgdcert::problem

#pragma once

#include "problem/data/design.hpp"

namespace sgdcert::problem {

/// The sizes of a design's rows, columns and labels. Below, rms is the root mean square over the rows.
template <class Real>
struct DesignNorms {
  explicit DesignNorms(const Design<Real>& design);

  /// Encloses rms(w |a|), given rms(w lengths) and rms(w) for any weights w. With weights of 1 it also turns
  /// the largest of `lengths` into the largest |a|.
  BasicInterval<Real> true_length(const BasicInterval<Real>& rounded,
                                  const BasicInterval<Real>& weight = 1) const;

  Vector<Real> lengths;                      ///< |a_i|, rounded.
  EntryError<Real> length_error;             ///< Also holds for sqrt(lengths^2 + c), with c >= 0 rounded too.
  BasicInterval<Real> longest;               ///< max |a_i|.
  BasicInterval<Real> typical;               ///< rms |a_i|.
  BasicInterval<Real> labels;                ///< rms y_i.
  BasicInterval<Real> labelled;              ///< rms y_i |a_i|.
  std::vector<BasicInterval<Real>> columns;  ///< The rms of each column as rounded.
};

}  // namespace sgdcert::problem

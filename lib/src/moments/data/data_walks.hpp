#pragma once

#include "moments/data/row_moments.hpp"

namespace sgdcert::moments {

/// A least-squares problem at one level.
template <class Real>
struct CentredData {
  std::shared_ptr<const RowMoments<Real>> rows;
  std::vector<Interval> x_star;
  std::vector<Interval> start;  ///< x0 - x*.
  bool fits_exactly = false;    ///< Every residual at x* is proved to be zero.
};

template <class Real>
std::unique_ptr<Walk> start_data_walk(const CentredData<Real>& data, const Task& task);

/// Narrows an enclosure of the stable step as far as this level can.
template <class Real>
Interval narrow_stable_step(const RowMoments<Real>& rows, const Integer& batch, const Interval& momentum,
                            int digits);

}  // namespace sgdcert::moments

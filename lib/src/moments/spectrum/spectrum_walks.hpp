#pragma once

#include "moments/walk/walk.hpp"
#include "sgdcert/problem/spectrum.hpp"

namespace sgdcert::moments {

/// In doubles, for independent modes with no momentum or averaging. It cannot hold a rate.
std::unique_ptr<Walk> start_plain_walk(const Spectrum& spectrum, const Task& task);
/// For every run on a spectrum, at every level.
std::unique_ptr<Walk> start_mode_walk(const Spectrum& spectrum, const Task& task);

/// Independent modes with no momentum, by closed forms or jumps.
std::vector<Report> solve_separate_modes(const Spectrum& spectrum, const Task& task);
/// Its nominal cost, or infinity if that is plainly more than the `rival`'s.
double cost_of_separate_modes(const Spectrum& spectrum, const Task& task, double rival);

/// Gaussian design at a constant rate with no momentum or averaging, if the run diverges or has no noise.
/// Reports on as many of the last stops as it can give the digits of.
std::vector<Report> solve_by_leading_eigenvalue(const Spectrum& spectrum, const Task& task);

template <class Real>
Ball<Real> column_entry(const DecimalColumn& column, std::size_t row, const Level& level) {
  if (!level.precise_inputs) return around_nearest<Real>(column.nearest()[row]);
  return to_ball<Real>(Interval(column.exact(row)));
}

}  // namespace sgdcert::moments

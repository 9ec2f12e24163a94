// Singular problems and exact fits. Floating point suggests the columns, and integers decide.

#include <fmt/format.h>

#include <algorithm>

#include "problem/data/exact_facts.hpp"
#include "sgdcert/numeric/errors.hpp"

namespace sgdcert::problem {
namespace {

/// The first feature that the ones before it nearly give, and those that it takes.
template <class Real>
std::vector<std::size_t> suspects(const SymmetricBall<Real>& ball) {
  const auto factor = Cholesky<Real>::approximate(ball, Real(0));
  if (!factor) return {};
  const auto length = [&](std::size_t j) { return sqrt(ball.centre[j][j]); };
  const auto share_left = [&](std::size_t j) { return factor->upper()[j][j] / length(j); };
  const Real small = ldexp(Real(1), -bits<Real>() * 3 / 10);
  std::size_t last = 0;
  for (std::size_t j = 1; j < ball.size() && share_left(last) > small; ++j) {
    if (share_left(j) < share_left(last)) last = j;
  }
  Vector<Real> weights(last);
  for (std::size_t j = 0; j < last; ++j) weights[j] = factor->upper()[j][last];
  factor->back_substitute(weights);
  std::vector<std::size_t> result;
  for (std::size_t j = 0; j < last; ++j) {
    if (abs(weights[j]) * length(j) > small * length(last)) result.push_back(j);
  }
  result.push_back(last);
  return result;
}

/// The table's columns for these features. Standardized features are dependent if and only if the columns
/// and the column of ones are, with or without an intercept.
std::vector<std::size_t> table_columns(const DataSet& data, const std::vector<std::size_t>& features) {
  std::vector<std::size_t> columns(features.size());
  std::ranges::transform(features, columns.begin(), [&](std::size_t j) { return data.column(j); });
  const std::size_t ones = data.table().columns();
  if (data.model().standardize && columns.back() != ones) columns.push_back(ones);
  return columns;
}

}  // namespace

template <class Real>
void refuse_dependent_features(const DataSet& data, const SymmetricBall<Real>& ball, const Options& options) {
  const std::vector<std::size_t> features = suspects(ball);
  if (features.empty()) return;
  const auto relation = exact_relation(data.table(), table_columns(data, features), options);
  if (!relation) return;
  std::vector<std::size_t> involved;
  for (std::size_t i = 0; i < features.size(); ++i) {
    if ((*relation)[i] != 0) involved.push_back(features[i]);
  }
  constexpr std::size_t most_named = 8;
  std::string others;
  for (std::size_t i = 0; i + 1 < involved.size() && i <= most_named; ++i) {
    others += (i > 0 ? ", " : "") + (i < most_named ? data.feature_name(involved[i]) : "and others");
  }
  throw InputError(fmt::format(
      "the problem is singular, so mu = 0: {} is an exact {} of {}; remove one of them or add --ridge",
      data.feature_name(involved.back()), involved.size() > 2 ? "combination" : "multiple", others));
}

void settle_exact_fit(const DataSet& data, DataEnclosures& known, const Options& options) {
  constexpr std::size_t most_features = 500;
  const Model& model = data.model();
  if (data.dimension() > most_features || (model.standardize && !model.intercept)) return;
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < data.dimension(); ++j) columns.push_back(data.column(j));
  columns.push_back(data.target());
  const auto relation = exact_relation(data.table(), columns, options);
  if (!relation || relation->back() == 0) return;
  known.f_star.settle(0);
  known.sigma2_star.settle(0);
  if (model.standardize) return;
  Rational norm_squared;
  Rational distance;
  for (std::size_t j = 0; j < data.dimension(); ++j) {
    const Rational entry(-(*relation)[j], relation->back());
    known.x_star[j].settle(entry);
    norm_squared += entry * entry;
    distance += pow(entry - model.start[j], 2);
  }
  known.x_star_norm.narrow(sqrt(Interval(norm_squared)));
  known.distance0.settle(distance);
}

template void refuse_dependent_features(const DataSet&, const SymmetricBall<double>&, const Options&);
template void refuse_dependent_features(const DataSet&, const SymmetricBall<BigFloat>&, const Options&);

}  // namespace sgdcert::problem

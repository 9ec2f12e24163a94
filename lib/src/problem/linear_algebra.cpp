#include "sgdcert/problem/linear_algebra.hpp"

#include <algorithm>

#include "linalg/cholesky.hpp"
#include "linalg/costs.hpp"
#include "linalg/symmetric_ball.hpp"
#include "numeric/budget.hpp"
#include "problem/symmetric_source.hpp"

namespace sgdcert {
namespace problem {

using namespace linalg;
namespace {

/// Whether the spread is well above the working precision, so that more bits would change nothing.
bool is_inexact(const SymmetricBall<BigFloat>& ball) {
  for (std::size_t j = 0; j < ball.size(); ++j) {
    if (!(ldexp(ball.spread[j] * ball.spread[j], bits<BigFloat>() - 32) > abs(ball.centre[j][j])))
      return false;
  }
  return true;
}

/// Calls `attempt` on the matrix at rising precisions, until it returns true.
template <class Attempt>
void raise_precision(const SymmetricMatrix& matrix, const Options& options, const Attempt& attempt) {
  const FloatEnvironment environment;
  const Budget checks_the_options(options);
  const SymmetricMatrix::Source& source = matrix.source();
  if (attempt(source.quick)) return;
  const long first = first_bits(options.digits);
  for (long bits = first; bits <= most_bits; bits = next_precision(bits)) {
    // Only a singular matrix or a true zero is likely to need a third round, and none will help those.
    const double allowance = options.effort * (bits > 2 * first ? 1e8 : precision_allowance);
    if (gram_cost(source.rows, matrix.size(), bits) + spectral_cost(matrix.size(), bits) > allowance) return;
    const WorkingPrecision precision(bits);
    const SymmetricBall<BigFloat> ball = source.precise();
    if (!ball.is_finite() || attempt(ball) || (source.rows == 0 && is_inexact(ball))) return;
  }
}

template <class Enough>
Interval eigenvalue(const SymmetricMatrix& matrix, End end, const Options& options, const Enough& enough) {
  Interval result = Interval::whole();
  raise_precision(matrix, options, [&](const auto& ball) {
    result = intersect(result, Interval(extreme_eigenvalue(ball, end, options.digits)));
    return enough(result);
  });
  return result;
}

// With A >= diag(m) and the residual r, the error e obeys m(j) e(j)^2 <= e^T A e = r^T A^-1 r <= sum r^2 / m.
template <class Real>
std::vector<Interval> enclose_solution(const SymmetricBall<Real>& ball, const std::vector<Interval>& right) {
  const auto factor = Cholesky<Real>::approximate(ball, Real(0));
  const auto minorant = factor ? diagonal_minorant(ball, BasicInterval<Real>(), *factor) : std::nullopt;
  if (!minorant) return {};
  Vector<Real> x;
  x.reserve(right.size());
  for (const Interval& entry : right) x.push_back(BasicInterval<Real>(entry).midpoint());
  x = factor->solve(x);
  const std::vector<BasicInterval<Real>> product = ball.times(x);
  BasicInterval<Real> energy;
  for (std::size_t j = 0; j < x.size(); ++j)
    energy += square(BasicInterval<Real>(right[j]) - product[j]) / point((*minorant)[j]);
  std::vector<Interval> result;
  result.reserve(x.size());
  for (std::size_t j = 0; j < x.size(); ++j) {
    result.emplace_back(point(x[j]) + plus_minus(sqrt(energy / point((*minorant)[j]))));
  }
  return result;
}

}  // namespace
}  // namespace problem

Interval least_eigenvalue(const SymmetricMatrix& matrix, const Options& options) {
  return problem::eigenvalue(matrix, linalg::End::least, options,
                             [&](const Interval& x) { return x.has_digits(options.digits); });
}

Interval largest_eigenvalue(const SymmetricMatrix& matrix, const Options& options) {
  return problem::eigenvalue(matrix, linalg::End::largest, options,
                             [&](const Interval& x) { return x.has_digits(options.digits); });
}

Verdict positive_definite(const SymmetricMatrix& matrix, const Options& options) {
  const FloatEnvironment environment;
  if (linalg::Cholesky<double>::proves_definite(matrix.source().quick)) return Verdict::proved;
  const Interval least = problem::eigenvalue(matrix, linalg::End::least, options, [](const Interval& x) {
    return x.is_positive() || x.is_nonpositive();
  });
  return least.is_positive() ? Verdict::proved : least.is_nonpositive() ? Verdict::refuted : Verdict::unknown;
}

std::vector<Interval> solve(const SymmetricMatrix& matrix, const std::vector<Interval>& right,
                            const Options& options) {
  if (right.size() != matrix.size()) throw InputError("a matrix and its right-hand side differ in size");
  std::vector<Interval> result;
  problem::raise_precision(matrix, options, [&](const auto& ball) {
    std::vector<Interval> next = problem::enclose_solution(ball, right);
    if (next.empty()) return false;
    for (std::size_t j = 0; j < result.size(); ++j) next[j] = intersect(next[j], result[j]);
    result = std::move(next);
    return std::ranges::all_of(result, [&](const Interval& x) { return x.has_digits(options.digits); });
  });
  if (result.empty()) throw Undecided("the matrix could not be shown to be positive definite");
  return result;
}

std::vector<Interval> solve(const SymmetricMatrix& matrix, const Eigen::VectorXd& right,
                            const Options& options) {
  std::vector<Interval> entries;
  entries.reserve(right.size());
  for (const double entry : right) entries.push_back(Interval::exactly(BigFloat(entry)));
  return solve(matrix, entries, options);
}

}  // namespace sgdcert

#include "linalg/symmetric_ball.hpp"

#include <algorithm>

#include "linalg/products.hpp"
#include "numeric/parallel.hpp"

namespace sgdcert::linalg {
namespace {

// Let c(j) bound the length of column j as given, and e(j) that of its error, both over sqrt(divisor). Entry
// (i, j) is then off by at most g c(i) c(j) + c(i) e(j) + e(i) c(j) + e(i) e(j) + tiny, where g counts its
// roundings. By Cauchy-Schwarz that is at most p(i) p(j) for p^2 = (g + t) c^2 + (1 + 1/t) e^2 + tiny, with
// any t > 0.
template <class Real>
void set_spread(SymmetricBall<Real>& ball, const RowSource<Real>& source, std::size_t divisor,
                std::size_t roundings) {
  const BasicInterval<Real> g = gamma<Real>(roundings);
  const BasicInterval<Real> absolute =
      source.error.absolute * sqrt(BasicInterval<Real>(source.rows) / divisor);
  std::vector<BasicInterval<Real>> lengths;
  BasicInterval<Real> longest;
  for (std::size_t j = 0; j < ball.size(); ++j) {
    lengths.push_back(sqrt((point(ball.centre[j][j]) + tiny<Real>()) / (1 - g)));
    longest = max(longest, lengths.back());
  }
  const BasicInterval<Real> t = point((gamma<Real>(1) + source.error.relative + absolute / longest).hi());
  for (std::size_t j = 0; j < ball.size(); ++j) {
    const BasicInterval<Real> error = source.error.relative * lengths[j] + absolute;
    ball.spread[j] = sqrt((g + t) * square(lengths[j]) + (1 + 1 / t) * square(error) + tiny<Real>()).hi();
  }
}

}  // namespace

template <class Real>
bool SymmetricBall<Real>::is_finite() const {
  const auto finite = [](const Real& x) { return isfinite(x); };
  return std::ranges::all_of(spread, finite) && std::all_of(centre[0], centre[size()], finite);
}

template <class Real>
std::vector<BasicInterval<Real>> SymmetricBall<Real>::times(const Vector<Real>& x) const {
  BasicInterval<Real> reach;
  for (std::size_t j = 0; j < size(); ++j) reach += point(spread[j]) * point<Real>(abs(x[j]));
  std::vector<BasicInterval<Real>> result;
  result.reserve(size());
  for (std::size_t i = 0; i < size(); ++i) {
    result.push_back(enclose_dot(centre[i], x.data(), size()) + plus_minus(point(spread[i]) * reach));
  }
  return result;
}

// Few columns are summed in parts, one to a thread; with many, add_gram shares out the result. The parts
// depend on the shape alone, so the result does not depend on the number of threads.
template <class Real>
SymmetricBall<Real> gram(const RowSource<Real>& source, std::size_t divisor) {
  const std::size_t size = source.columns;
  const std::size_t parts = size > 720 ? 1 : std::clamp<std::size_t>(source.rows / (8 * size + 1024), 1, 16);
  const std::size_t batch = parts == 1 ? 4 * block_rows : block_rows;
  SymmetricBall<Real> ball(size);
  std::vector<Matrix<Real>> others(parts - 1, Matrix<Real>(parts > 1 ? size : 0, size));
  parallel_for(parts, [&](std::size_t part) {
    const std::size_t last = source.rows * (part + 1) / parts;
    Matrix<Real> rows(std::min(batch, source.rows), size);
    for (std::size_t first = source.rows * part / parts; first < last; first += batch) {
      const std::size_t count = std::min(batch, last - first);
      source.write(first, count, rows.view());
      add_gram<Real>((part == 0 ? ball.centre : others[part - 1]).view(), rows.view(), {size, size, count},
                     1);
    }
  });
  const Real count(static_cast<double>(divisor));
  for (std::size_t i = 0; i < size; ++i) {
    for (const Matrix<Real>& other : others) add_scaled(ball.centre[i] + i, Real(1), other[i] + i, size - i);
    for (std::size_t j = i; j < size; ++j) ball.centre[i][j] /= count;
  }
  ball.mirror();
  // Within a block, between the blocks of a part, between parts, and in the division.
  const std::size_t roundings =
      std::min(block_rows, source.rows) + (source.rows / parts / block_rows + 2) + parts + 1;
  set_spread(ball, source, divisor, roundings);
  return ball;
}

template struct SymmetricBall<double>;
template struct SymmetricBall<BigFloat>;
template SymmetricBall<double> gram(const RowSource<double>&, std::size_t);
template SymmetricBall<BigFloat> gram(const RowSource<BigFloat>&, std::size_t);

}  // namespace sgdcert::linalg

#include "moments/walk/powers.hpp"

#include "sgdcert/numeric/errors.hpp"

namespace sgdcert::moments {
namespace {

/// Brings the largest entry back to about 1 if it has left the safe range, and returns the even exponent
/// that was taken out. Scaling up has to be allowed.
template <class Real>
long normalize(BallMatrix<Real>& x, std::size_t first_row, std::size_t rows, bool may_scale_up) {
  double largest = 0;
  for (std::size_t i = first_row; i < first_row + rows; ++i) {
    for (std::size_t j = 0; j < x.columns(); ++j) largest = std::max(largest, x(i, j).size());
  }
  if (!std::isnormal(largest) || (largest < 0x1p250 && !may_scale_up)) return 0;
  const long exponent = std::ilogb(largest) / 2 * 2L;
  for (std::size_t i = first_row; i < first_row + rows; ++i) {
    for (std::size_t j = 0; j < x.columns(); ++j) x.set(i, j, scaled(x(i, j), -exponent));
  }
  return exponent;
}

/// Multiplies by the map the vectors whose count has this bit.
template <class Real>
void apply_bit(const BallMatrix<Real>& map, long exponent, std::span<const Integer> counts, std::size_t bit,
               bool may_shrink, std::vector<ScaledVector<Real>>& vectors) {
  std::vector<ScaledVector<Real>*> chosen;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (mpz_tstbit(counts[i].get_mpz_t(), bit) != 0) chosen.push_back(&vectors[i]);
  }
  if (chosen.empty()) return;
  BallMatrix<Real> rows(chosen.size(), map.rows());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (std::size_t j = 0; j < map.rows(); ++j) rows.set(i, j, chosen[i]->entries[j]);
  }
  rows = product(rows, map);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const long before = add_exponents(chosen[i]->exponent, exponent);
    chosen[i]->exponent = before + normalize(rows, i, 1, may_shrink || before > 0);
    for (std::size_t j = 0; j < map.rows(); ++j) chosen[i]->entries[j] = rows(i, j);
  }
}

}  // namespace

template <class Real>
std::vector<ScaledVector<Real>> apply_powers(BallMatrix<Real> map, std::span<const std::size_t> kept,
                                             const std::vector<Ball<Real>>& start,
                                             std::span<const Integer> counts,
                                             const std::function<void()>& on_squaring) {
  std::vector<ScaledVector<Real>> vectors(counts.size(), {start, 0});
  const std::size_t bits = bit_length(counts.back());
  long exponent = 0;
  for (std::size_t bit = 0; bit < bits; ++bit) {
    if (bit > 0) map = product(map, map);
    exponent = add_exponents(exponent, exponent);
    exponent += normalize(map, 0, map.rows(), kept.empty() || exponent > 0);
    for (const std::size_t i : kept) map.set(i, i, scaled(Ball<Real>{Real(1)}, -exponent));
    apply_bit(map, exponent, counts, bit, kept.empty(), vectors);
    if (on_squaring) on_squaring();
  }
  return vectors;
}

#define SGDCERT_INSTANTIATE_POWERS(Real)                                              \
  template std::vector<ScaledVector<Real>> apply_powers(                              \
      BallMatrix<Real>, std::span<const std::size_t>, const std::vector<Ball<Real>>&, \
      std::span<const Integer>, const std::function<void()>&);
SGDCERT_FOR_EACH_REAL(SGDCERT_INSTANTIATE_POWERS)

}  // namespace sgdcert::moments

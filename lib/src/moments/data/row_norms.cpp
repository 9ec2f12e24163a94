#include "moments/data/row_norms.hpp"
#include <numbers>

namespace sgdcert::moments {

// With q and p the norms of the entries and of their radii, Hoelder's inequality bounds entry (a, b) of each
// of the covariance's two terms by N_a N_b, N = q (q.w), and a change in one of its four factors likewise
// with p in the place of that q. The two terms together give the factor sqrt(2).
void RowNorms::bound_covariance(std::span<const double> w, ErrorForm& form) const {
  const std::size_t dimension = sizes.size() - 1;
  double size = 0;
  double error = 0;
  for (std::size_t j = 0; j <= dimension; ++j) {
    size += sizes[j] * w[j];
    error += radii[j] * w[j];
  }
  size = padded(second_order * std::numbers::sqrt2 * size);
  error = padded(second_order * std::numbers::sqrt2 * error + rounding / 2 * size);
  form.size.resize(dimension);
  form.error.resize(dimension);
  for (std::size_t a = 0; a < dimension; ++a) {
    form.size[a] = padded(sizes[a] * size);
    form.error[a] = padded(sizes[a] * error + radii[a] * size);
  }
}

}  // namespace sgdcert::moments

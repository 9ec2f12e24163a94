#pragma once

#include <span>
#include <vector>

#include "moments/data/row_moments.hpp"
#include "moments/method.hpp"

namespace sgdcert::moments {

/// The diagonal that covers the errors of one step on a data set. See bracket.hpp.
class DataMargins {
 public:
  template <class Real>
  DataMargins(const Layout& layout, const RowMoments<Real>& rows, const Ball<Real>& per_sample)
      : layout_(layout),
        norms_(rows.norms()),
        u_(unit<Real>()),

        per_sample_root_(padded(std::sqrt(per_sample.size()))),
        hessian_bounds_(layout.dimension, 2 * layout.dimension),
        gradient_bounds_(1, 2 * layout.dimension) {
    const std::size_t d = layout.dimension;
    for (std::size_t a = 0; a < d; ++a) {
      for (std::size_t b = 0; b < d; ++b) {
        const Ball<Real> entry = rows.hessian()(a, b);
        hessian_bounds_(b, a) = entry.size();
        hessian_bounds_(b, d + a) = padded(entry.radius + product_depth(d) * u_ * entry.size());
      }
    }
    prepare();
  }

  /// For a bracket whose coordinates have the sizes w and are divided by 2^exponent, and the sizes of the
  /// step's weights. The result lasts until the next call.
  std::span<const double> find(std::span<const double> w, const Weights<Ball<double>>& sizes, long exponent);

 private:
  void prepare();
  void bound_mean_step(std::span<const double> w);
  void bound_noise(std::span<const double> w, long exponent);
  void clear_form();
  void add_to_form(const Each<Ball<double>>& column, const double* sizes, const double* errors);
  double relative_error(std::size_t first) const;
  void add_form_to_margins();

  Layout layout_;
  RowNorms norms_;
  double u_;

  double per_sample_root_;
  /// Side by side: the sizes of H's entries, and their errors as factors in a product.
  Matrix<double> hessian_bounds_;
  /// Its square bounds how much the data can magnify an underflow.
  double gain_ = 1;

  // Of the step in hand.
  Weights<Ball<double>> sizes_;
  Each<Ball<double>> gradient_column_;
  Matrix<double> gradient_bounds_;
  std::vector<double> noise_inputs_;
  ErrorForm form_;
  ErrorForm noise_form_;
  std::vector<double> margins_;
};

}  // namespace sgdcert::moments

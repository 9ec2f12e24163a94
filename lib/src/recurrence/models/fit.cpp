// Matches Taylor coefficients. Nothing here is trusted: the caller bounds the residual.

#include "recurrence/models/jump.hpp"

#include <numeric>

namespace sgdcert {
namespace {

/// Row i is the equation for t^i, column j the unknown g_j, and the last column the right-hand side.
template <class F>
class CoefficientSystem {
 public:
  CoefficientSystem(const TaylorModel<F>& decay, const TaylorModel<F>& offset, const F& step,
                    std::size_t size)
      : size_(size), rows_(size, std::vector<F>(size + 1, F(0))), pivots_(size) {
    const F scale = decay.norm() + step;
    const F offset_size = offset.norm();
    unit_ = offset_size / scale;
    std::vector<F> scaled_decay = decay.coefficients;
    for (F& c : scaled_decay) c /= scale;
    const F negligible = ldexp(step / scale * roundoff<F>(), -8);
    for (std::size_t j = 0; j < size; ++j) {
      for (std::size_t i = j; i < size && i - j <= decay.degree(); ++i) rows_[i][j] = scaled_decay[i - j];
      F binomial_term = F(1) / scale;
      for (std::size_t i = j; i-- > 0;) {
        binomial_term *= step * F(i + 1) / F(j - i);
        if (binomial_term < negligible) break;
        rows_[i][j] = binomial_term;
      }
      if (j <= offset.degree()) rows_[j][size] = offset.coefficients[j] / offset_size;
    }
  }

  /// Unless the decay is strong, the equation leaves g_0 almost free. The choice made here balances the one
  /// remaining equation against the rounding noise that a large g would bring.
  std::vector<F> solve() {
    const std::vector<F>& last = rows_[eliminate()];
    const std::vector<F> particular = substituted(F(0), F(1));
    const std::vector<F> homogeneous = substituted(F(1), F(0));
    const F weight = roundoff<F>() * roundoff<F>();
    const auto dot = [](const auto& a, const auto& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), F(0));
    };
    const F constant = (last[0] * last[size_] - weight * dot(particular, homogeneous)) /
                       (last[0] * last[0] + weight * dot(homogeneous, homogeneous));
    std::vector<F> solution = substituted(constant, F(1));
    for (F& c : solution) c *= unit_;
    return solution;
  }

 private:
  /// Gaussian elimination from the last column, where the band is narrow. Returns the row left over.
  std::size_t eliminate() {
    std::vector<std::size_t> active(size_);
    std::iota(active.begin(), active.end(), 0);
    F scratch(0);
    for (std::size_t j = size_ - 1; j > 0; --j) {
      auto best = active.end() - 1;
      for (auto row = active.begin(); row != active.end(); ++row) {
        if (!is_nought(rows_[*row][j]) && abs(rows_[*row][j]) > abs(rows_[*best][j])) best = row;
      }
      const std::vector<F>& pivot = rows_[pivots_[j] = *best];
      active.erase(best);
      for (const std::size_t i : active) {
        std::vector<F>& row = rows_[i];
        if (is_nought(row[j])) continue;
        const F multiplier = -row[j] / pivot[j];
        for (std::size_t column = 0; column < j; ++column) {
          if (is_double<F> || !is_nought(pivot[column]))
            add_term(row[column], multiplier, pivot[column], scratch);
        }
        add_term(row[size_], multiplier, pivot[size_], scratch);
      }
    }
    return active[0];
  }

  std::vector<F> substituted(const F& constant, const F& right_side_weight) const {
    std::vector<F> g{constant};
    F scratch(0);
    for (std::size_t j = 1; j < size_; ++j) {
      const std::vector<F>& row = rows_[pivots_[j]];
      F excess = -right_side_weight * row[size_];
      for (std::size_t column = 0; column < j; ++column) {
        if (is_double<F> || !is_nought(row[column])) add_term(excess, row[column], g[column], scratch);
      }
      g.push_back(-excess / row[j]);
    }
    return g;
  }

  std::size_t size_;
  std::vector<std::vector<F>> rows_;
  std::vector<std::size_t> pivots_;
  F unit_ = F(0);
};

/// A degree that suffices. Over a span with little decay, each further term gains a factor decay / step.
template <class F>
std::size_t solution_degree(const TaylorModel<F>& decay, const TaylorModel<F>& offset, const F& step) {
  const std::size_t inputs = std::max(decay.degree(), offset.degree()) + 1;
  if (decay.degree() == 0 && abs(decay.coefficients[0]) >= step) return inputs;
  const double gained_bits = -binary_order(decay.norm() / step);
  const double extra = gained_bits > 1 ? -binary_order(roundoff<F>()) / gained_bits : rounding::infinity;
  const auto top = static_cast<double>(max_degree<F>() + 1);
  return static_cast<std::size_t>(std::min(top, static_cast<double>(inputs) + std::ceil(extra)));
}

}  // namespace

template <class F>
TaylorModel<F> fit_solution(const TaylorModel<F>& decay, const TaylorModel<F>& offset, const F& step) {
  if (is_nought(offset.norm())) return {};
  TaylorModel<F> g{
      CoefficientSystem<F>(decay, offset, step, solution_degree(decay, offset, step) + 1).solve()};
  if (!isfinite(g.weighted_norm())) return {};
  g.trim();
  return g.polynomial();
}

#define SGDCERT_INSTANTIATE_FIT(F) \
  template TaylorModel<F> fit_solution(const TaylorModel<F>&, const TaylorModel<F>&, const F&);
SGDCERT_FOR_EACH_REAL(SGDCERT_INSTANTIATE_FIT)

}  // namespace sgdcert

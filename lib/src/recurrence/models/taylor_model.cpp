// Arithmetic on Taylor models. Below, u is the unit roundoff, |a| = Σ |a_i| and |a|' = Σ i |a_i|.
// `padded` adds the second-order and underflow terms to each bound.

#include "recurrence/models/taylor_model.hpp"

namespace sgdcert {
namespace {

/// sum += |x|, with a rounding error of at most that of a double.
template <class F>
F& add_size(F& sum, const F& x) {
  if constexpr (is_big<F>) {
    (mpfr_signbit(x.mpfr()) ? mpfr_sub : mpfr_add)(sum.mpfr(), sum.mpfr(), x.mpfr(), MPFR_RNDN);
    return sum;
  } else {
    return sum = F(leading(sum) + size_of(x));
  }
}

/// A model with a coefficient that is not finite says nothing.
template <class F>
TaylorModel<F> finished(TaylorModel<F> model) {
  if (!isfinite(model.radius + model.norm())) return TaylorModel<F>::undefined();
  model.trim();
  return model;
}

}  // namespace

template <class F>
TaylorModel<F> TaylorModel<F>::constant(const Range& value) {
  if (!value.is_finite()) return {{F(0)}, F(rounding::infinity), F(rounding::infinity)};
  return {{value.midpoint()}, value.radius()};
}

template <class F>
TaylorModel<F> TaylorModel<F>::within(const Range& range) {
  TaylorModel model = constant(range);
  model.cut = model.radius;
  return model;
}

template <class F>
TaylorModel<F> TaylorModel<F>::line(const Range& centre, const Range& slope) {
  if (!centre.is_finite() || !slope.is_finite()) return undefined();
  return finished<F>(
      {{centre.midpoint(), slope.midpoint()}, rounding::add_up(centre.radius(), slope.radius())});
}

template <class F>
F TaylorModel<F>::norm(std::size_t first) const {
  F sum(0);
  for (std::size_t i = first; i <= degree(); ++i) add_size(sum, coefficients[i]);
  return sum;
}

template <class F>
F TaylorModel<F>::weighted_norm() const {
  F tail(0);
  F sum(0);
  for (std::size_t i = degree(); i > 0; --i) add_size(sum, add_size(tail, coefficients[i]));
  return sum;
}

// The leading terms lie between the extremes of their Bernstein coefficients. Horner's rule builds those:
// multiplying by t maps b to (j/m) b[j-1] - (1 - j/m) b[j], whose weights sum to 1, so errors do not grow.
// A level rounds 5 times, on values up to the norm of the terms taken so far: in all 5u (|c| + |c|').
template <class F>
BasicInterval<F> TaylorModel<F>::range() const {
  if (!is_defined()) return Range::undefined();
  if (degree() == 0) return Range::ball(coefficients[0], radius);
  constexpr std::size_t leading_terms = 8;
  const std::size_t top = std::min(degree(), leading_terms);
  std::vector<F> bernstein(top + 1, F(0));
  bernstein[0] = coefficients[top];
  for (std::size_t m = 1; m <= top; ++m) {
    for (std::size_t j = m + 1; j-- > 0;) {
      const F left = j > 0 ? F(j) * bernstein[j - 1] : F(0);
      bernstein[j] = (left - F(m - j) * bernstein[j]) / F(m) + coefficients[top - m];
    }
  }
  const auto [lo, hi] = std::minmax_element(bernstein.begin(), bernstein.end());
  const F slack =
      padded<many_roundings>(radius + norm(top + 1) + F(5) * roundoff<F>() * (norm() + weighted_norm()));
  const bool overflowed = !std::ranges::all_of(bernstein, [](const F& b) { return isfinite(b); });
  return overflowed ? Range::undefined() : Range::between(*lo, *hi) + Range::ball(F(0), slack);
}

template <class F>
BasicInterval<F> TaylorModel<F>::polynomial_at(const Range& t) const {
  Range value = Range::exactly(coefficients.back());
  for (std::size_t i = degree(); i-- > 0;) value = value * t + Range::exactly(coefficients[i]);
  return value;
}

// One rounding in each coefficient: u |c|'.
template <class F>
TaylorModel<F> TaylorModel<F>::polynomial_derivative() const {
  if (degree() == 0) return {};
  TaylorModel result{std::vector<F>(degree()), padded<many_roundings>(roundoff<F>() * weighted_norm())};
  for (std::size_t i = 1; i <= degree(); ++i) result.coefficients[i - 1] = F(i) * coefficients[i];
  return result;
}

// With p = c + t q, Δp = t Δq + s (q + Δq): no subtraction, so nothing cancels. Term j passes j levels, each
// with 3 roundings and the 2u error of s, and its exact coefficients sum to |c_j| ((1 + s)^j - 1), which is
// at most |c_j| j s (1 + s)^j. In all: 5u s Σ j² (1 + s)^j |c_j|.
template <class F>
TaylorModel<F> TaylorModel<F>::polynomial_difference(const F& step) const {
  if (degree() == 0) return {};
  TaylorModel result{std::vector<F>(degree(), F(0))};
  std::vector<F>& d = result.coefficients;
  F scratch(0);
  for (std::size_t level = degree(); level > 0; --level) {
    for (std::size_t i = degree() - level + 1; i-- > 0;) {
      const F shifted = coefficients[level + i] + d[i];
      d[i] = i > 0 ? d[i - 1] : F(0);
      add_term(d[i], step, shifted, scratch);
    }
  }
  F weight(0);
  for (std::size_t j = degree(); j > 0; --j) {
    weight = (weight + F(j * j) * abs(coefficients[j])) * (F(1) + step);
  }
  result.radius = padded<many_roundings>(weight * step * F(5) * roundoff<F>());
  return finished(result);
}

template <class F>
TaylorModel<F> TaylorModel<F>::reflected() const {
  TaylorModel result = *this;
  for (std::size_t i = 1; i <= degree(); i += 2) result.coefficients[i] = -coefficients[i];
  return result;
}

template <class F>
TaylorModel<F> TaylorModel<F>::widened(const F& more_radius, const F& more_cut) const {
  if (is_nought(more_radius)) return *this;
  return finished<F>({coefficients, padded<many_roundings>(radius + more_radius), cut + more_cut});
}

template <class F>
void TaylorModel<F>::trim() {
  const F negligible = norm() * roundoff<F>() / F(2);
  F dropped(0);
  while (degree() > 0 && dropped + abs(coefficients.back()) <= negligible) {
    dropped += abs(coefficients.back());
    coefficients.pop_back();
  }
  if (!is_nought(dropped)) radius = padded<many_roundings>(radius + dropped);
}

template <class F>
TaylorModel<F> TaylorModel<F>::operator-() const {
  TaylorModel result = *this;
  for (F& c : result.coefficients) c = -c;
  return result;
}

// One rounding in each coefficient: u |a + b|.
template <class F>
TaylorModel<F> TaylorModel<F>::operator+(const TaylorModel& other) const {
  if (other.is_zero()) return *this;
  if (is_zero()) return other;
  if (degree() < other.degree()) return other + *this;
  TaylorModel sum = *this;
  for (std::size_t i = 0; i <= other.degree(); ++i) sum.coefficients[i] += other.coefficients[i];
  sum.radius = padded<many_roundings>(radius + other.radius + roundoff<F>() * sum.norm());
  sum.cut = cut + other.cut;
  return finished(std::move(sum));
}

// The rows a_i b are added from the last to the first, so the product a_i b_j is rounded once and then by at
// most i + 1 additions: u (2 |a| + |a|') |b|. Terms past the top degree are bounded by their absolute values.
template <class F>
TaylorModel<F> TaylorModel<F>::operator*(const TaylorModel& other) const {
  if (!is_defined() || !other.is_defined()) return undefined();
  if (is_zero() || other.is_zero()) return {};
  if (degree() > other.degree()) return other * *this;
  const std::vector<F>& b = other.coefficients;
  const std::size_t top = std::min(degree() + other.degree(), std::max(max_degree<F>(), other.degree()));
  TaylorModel product{std::vector<F>(top + 1, F(0))};
  F scratch(0);
  for (std::size_t i = degree() + 1; i-- > 0;) {
    const F a = coefficients[i];
    F* const row = product.coefficients.data() + i;
    const std::size_t count = std::min(b.size(), top - i + 1);
    for (std::size_t j = 0; j < count; ++j) add_term(row[j], a, b[j], scratch);
  }
  F dropped(0);
  F tail(0);
  for (std::size_t i = top - other.degree() + 1; i <= degree(); ++i) {
    dropped += abs(coefficients[i]) * (tail += abs(b[top - i + 1]));
  }
  const F size = norm();
  const F other_size = other.norm();
  const F rounding_error = (F(2) * size + weighted_norm()) * other_size * roundoff<F>();
  product.radius = padded<many_roundings>(size * other.radius + (other_size + other.radius) * radius +
                                          dropped + rounding_error);
  product.cut = (size + radius) * other.cut + (other_size + other.radius) * cut + dropped;
  return finished(std::move(product));
}

SGDCERT_INSTANTIATE_CLASS(TaylorModel)

}  // namespace sgdcert

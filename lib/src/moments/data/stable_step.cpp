// The largest stable constant step on a data set.
// Let C X be the covariance of a batch's gradient, where x - x* has the second moment X. With momentum b, a
// stationary X obeys A X - rate M X = rate times the noise at x*, where
//   A X = (1 - b) (H X + X H),   M X = ((1 + b^2) H X H - b (H^2 X + X H^2)) / (1 - b^2) + C X.
// Both maps are symmetric. Without C, and while rate H < 2 (1 + b), A - rate M is positive definite, and its
// inverse preserves the order of symmetric matrices, since it sums the noise's effects. So does C. Hence
//   a rate is stable if some positive definite X has A X - rate M X positive definite, and
//   no rate from <X, A X> / <X, M X> up is stable, whatever the symmetric X.
// Solving A X - rate M X = I just below the threshold gives an X that is good for both.

#include "linalg/ball_matrix.hpp"
#include "linalg/guess/guesses.hpp"
#include "moments/data/row_moments.hpp"

namespace sgdcert::moments {
namespace {

template <class Real>
class StabilitySearch {
 public:
  using Balls = BallMatrix<Real>;

  StabilitySearch(const RowMoments<Real>& rows, const Integer& batch, const Interval& momentum)
      : rows_(rows),
        momentum_(momentum),
        per_sample_(to_ball<Real>(Rational(1, batch))),
        identity_(diagonal(rows.dimension(), exact_ball<Real>(1))),
        norm_(norm_bound(rows.hessian())),
        inverse_(identity_ - exact_ball<Real>(1 / norm_) * rows.hessian()) {}

  Interval narrow(int digits) {
    lower_upper_bound(inverse_.congruences(identity_));
    const BigFloat tolerance = Interval(pow(Rational(10), -digits - 1)).lo();
    // The next rate is this share of the enclosure's width below its top.
    BigFloat share(0.125);
    for (int round = 0; round < 60 && step_.is_finite() && !step_.has_digits(digits); ++round) {
      const Interval before = step_;
      const BigFloat rate = step_.hi() - std::max(share * step_.width(), tolerance * step_.hi());
      const bool stable = try_rate({to_ball<Real>(Interval::exactly(rate)).centre, 0});
      if (step_.contains(before) && share >= BigFloat(0.25)) break;
      share = stable ? share * share : std::min(BigFloat(0.5), sqrt(share));
    }
    return step_;
  }

 private:
  struct Images {
    Balls drift;   ///< A X.
    Balls spread;  ///< M X.
  };

  Images images(const Balls& x) const {
    const std::size_t d = rows_.dimension();
    const Balls half = rows_.hessian() * x;
    const Balls noise = per_sample_ * rows_.covariance(corner(x, d + 1, d + 1));
    if (momentum_.is_zero()) return {half + transposed(half), half * rows_.hessian() + noise};
    const Balls twice = rows_.hessian() * half;
    const auto over_room = [&](const Interval& weight) {
      return to_ball<Real>(weight / (1 - square(momentum_)));
    };
    return {to_ball<Real>(1 - momentum_) * (half + transposed(half)),
            over_room(1 + square(momentum_)) * (half * rows_.hessian()) -
                over_room(momentum_) * (twice + transposed(twice)) + noise};
  }

  void lower_upper_bound(const Balls& x) {
    const Images image = images(x);
    const Interval spread = to_interval(inner(x, image.spread));
    if (!spread.is_positive()) return;
    const Interval ratio = to_interval(inner(x, image.drift)) / spread;
    if (ratio.is_finite()) step_ = intersect(step_, Interval::between(BigFloat(), ratio.hi()));
  }

  static Ball<Real> ratio(const Ball<Real>& a, const Ball<Real>& b) { return {a.centre / b.centre, 0}; }

  /// Conjugate gradients, with about the inverse of A as preconditioner. An unstable rate shows itself as a
  /// direction of negative curvature.
  bool try_rate(const Ball<Real>& rate) {
    Balls x(identity_.rows(), identity_.rows());
    Balls residual = identity_;
    Balls direction = inverse_.congruences(residual);
    Ball<Real> energy = inner(residual, direction);
    for (int iteration = 0; iteration < 500 && norm_bound(residual) > 0.25; ++iteration) {
      const Images image = images(direction);
      const Balls change = exact_centres(image.drift - rate * image.spread);
      const Ball<Real> curvature = inner(direction, change);
      if (!(leading(curvature.centre) > 0)) {
        lower_upper_bound(direction);
        return false;
      }
      const Ball<Real> length = ratio(energy, curvature);
      x = exact_centres(x + length * direction);
      residual = exact_centres(residual - length * change);
      const Balls smoothed = inverse_.congruences(residual);
      const Ball<Real> last_energy = std::exchange(energy, inner(residual, smoothed));
      direction = exact_centres(smoothed + ratio(energy, last_energy) * direction);
    }
    lower_upper_bound(x);
    const Images image = images(x);
    if (!(norm_bound(image.drift - rate * image.spread - identity_) < 1)) return false;
    if (!is_positive_definite(x)) return false;
    step_ = max(step_, to_interval(rate));
    return true;
  }

  const RowMoments<Real>& rows_;
  Interval momentum_;
  Ball<Real> per_sample_;
  Balls identity_;
  double norm_;
  PowerSums<Real> inverse_;
  Interval step_ = Interval::between(BigFloat(), BigFloat(rounding::infinity));
};

}  // namespace

template <class Real>
Interval narrow_stable_step(const RowMoments<Real>& rows, const Integer& batch, const Interval& momentum,
                            int digits) {
  try {
    return StabilitySearch<Real>(rows, batch, momentum).narrow(digits);
  } catch (const NeedsPrecision&) {
    return Interval::whole();
  }
}

#define SGDCERT_INSTANTIATE_STABLE_STEP(Real) \
  template Interval narrow_stable_step(const RowMoments<Real>&, const Integer&, const Interval&, int);
SGDCERT_FOR_EACH_REAL(SGDCERT_INSTANTIATE_STABLE_STEP)

}  // namespace sgdcert::moments

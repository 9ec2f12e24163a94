#include <unordered_map>

#include "formula/calculus.hpp"

namespace sgdcert {
namespace {

Trend reversed(Trend trend) {
  return trend == Trend::increasing   ? Trend::decreasing
         : trend == Trend::decreasing ? Trend::increasing
                                      : trend;
}

class TrendFinder {
 public:
  TrendFinder(Formula x, const std::function<bool(const Formula&)>& is_nonnegative)
      : x_(std::move(x)), is_nonnegative_(is_nonnegative) {}

  Trend operator()(const Formula& f) {
    if (f == x_ || !f.depends_on(x_)) return Trend::increasing;
    if (const auto known = done_.find(f); known != done_.end()) return known->second;
    Trend trend = by_shape(f);
    if (trend == Trend::unknown || trend == Trend::monotone) {
      if (const auto form = affine_form(f, x_)) trend = scaled(Trend::increasing, form->slope);
    }
    return done_[f] = trend;
  }

 private:
  Trend by_shape(const Formula& f) {
    auto& of = *this;
    switch (f.op()) {
      case Op::add:
      case Op::min:
      case Op::max: return together(f[0], of(f[0]), f[1], of(f[1]));
      case Op::subtract: return together(f[0], of(f[0]), f[1], reversed(of(f[1])));
      case Op::choose: return f[0].depends_on(x_) ? Trend::unknown : together(f[1], of(f[1]), f[2], of(f[2]));
      case Op::negate: return reversed(of(f[0]));
      case Op::multiply:
        if (!f[0].depends_on(x_)) return scaled(of(f[1]), f[0]);
        [[fallthrough]];
      case Op::divide: return f[1].depends_on(x_) ? Trend::unknown : scaled(of(f[0]), f[1]);
      case Op::power: {
        // Under a fractional exponent, a base that is defined at both ends is not negative in between.
        const Rational* exponent = f[1].number();
        if (exponent == nullptr || (exponent->is_integer() && !is_nonnegative_(f[0]))) return Trend::unknown;
        return *exponent >= 0 ? of(f[0]) : reversed(of(f[0]));
      }
      case Op::abs: return is_nonnegative_(f[0]) ? of(f[0]) : Trend::unknown;
      case Op::exp:
      case Op::log:
      case Op::sqrt:
      case SGDCERT_ROUNDINGS: return of(f[0]);
      case SGDCERT_WAVES:
      case SGDCERT_NOT_OPERATIONS: break;
    }
    return Trend::unknown;
  }

  Trend together(const Formula& a, Trend first, const Formula& b, Trend second) const {
    if (!a.depends_on(x_)) return second;
    if (!b.depends_on(x_)) return first;
    return first == second && first != Trend::monotone ? first : Trend::unknown;
  }

  Trend scaled(Trend trend, const Formula& factor) const {
    if (trend == Trend::unknown || is_nonnegative_(factor)) return trend;
    return is_nonnegative_(-factor) ? reversed(trend) : Trend::monotone;
  }

  Formula x_;
  const std::function<bool(const Formula&)>& is_nonnegative_;
  std::unordered_map<Formula, Trend> done_;
};

}  // namespace

Trend trend_in(const Formula& formula, const Formula& x,
               const std::function<bool(const Formula&)>& is_nonnegative) {
  return TrendFinder(x, is_nonnegative)(formula);
}

}  // namespace sgdcert

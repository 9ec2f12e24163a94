// Loads and stores that give one kernel text a vector of doubles, a vector of pairs or a single number.
// Included inside each Highway namespace.

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, 8>;
using Vector = hn::Vec<Tag>;
inline constexpr Tag tag;
inline constexpr std::size_t lane_count = hn::MaxLanes(tag);

HWY_INLINE Vector all(double x) { return hn::Set(tag, x); }

// Exact only with a fused multiply-add; other targets leave pairs to the portable code.
HWY_INLINE Vector product_error(Vector a, Vector b, Vector product) { return hn::MulSub(a, b, product); }

#include "numeric/pair.inc"

struct DoubleLanes {
  using Real = double;
  using Value = Vector;
  using Size = Vector;
  static constexpr std::size_t count = lane_count;

  static HWY_INLINE Value load(const Real* from) { return hn::LoadU(Tag(), from); }
  static HWY_INLINE void store(Value x, Real* to) { hn::StoreU(x, Tag(), to); }
  static HWY_INLINE Value spread(Real x) { return hn::Set(Tag(), x); }
  static HWY_INLINE Value multiply_add(Value a, Value b, Value c) { return hn::MulAdd(a, b, c); }
  static HWY_INLINE Size size(double x) { return hn::Set(Tag(), x); }
  static HWY_INLINE Size lead(Value x) { return x; }
  static HWY_INLINE Value lift(Size x) { return x; }
};

#if HWY_NATIVE_FMA
HWY_INLINE Pair<Vector> operator-(const Pair<Vector>& x, const Pair<Vector>& y) {
  return x + Pair<Vector>{hn::Neg(y.hi), hn::Neg(y.lo)};
}

struct PairLanes {
  using Real = DoubleDouble;
  using Value = Pair<Vector>;
  using Size = Vector;
  static constexpr std::size_t count = lane_count;

  static HWY_INLINE Value load(const Real* from) {
    Value x;
    hn::LoadInterleaved2(Tag(), reinterpret_cast<const double*>(from), x.hi, x.lo);
    return x;
  }
  static HWY_INLINE void store(const Value& x, Real* to) {
    hn::StoreInterleaved2(x.hi, x.lo, Tag(), reinterpret_cast<double*>(to));
  }
  static HWY_INLINE Value spread(const Real& x) { return {hn::Set(Tag(), x.hi), hn::Set(Tag(), x.lo)}; }
  static HWY_INLINE Value multiply_add(const Value& a, const Value& b, const Value& c) {
    return rough_sum(a * b, c);
  }
  static HWY_INLINE Size size(double x) { return hn::Set(Tag(), x); }
  static HWY_INLINE Size lead(const Value& x) { return x.hi; }
  static HWY_INLINE Value lift(Size x) { return {x, hn::Zero(Tag())}; }
};
#else
using PairLanes = SingleLane<DoubleDouble>;
#endif

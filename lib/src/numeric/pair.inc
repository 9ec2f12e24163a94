// Numbers held as the sum of two doubles, or of two vectors of doubles. Highway compiles this text once for
// each instruction set, so it has no guard; `product_error(a, b, a * b)` must be declared before it.
//
// With u = 2^-53 and |lo| <= u |hi| in every operand and result, and underflow aside:
//   sum        3 u^2 |x + y| / (1 - 4u)   Joldes, Muller and Popescu (2017), algorithm 6
//   rough sum  4 u^2 (|x| + |y|)          two roundings, of terms below u and 2u times |x| + |y|
//   product    9 u^2 |x y|                u^2 dropped, and roundings of terms below u, u, 2u and 3u

template <class V>
struct Pair {
  V hi;
  V lo;
};

/// TwoSum.
template <class V>
[[gnu::always_inline]] inline Pair<V> exact_sum(V a, V b) {
  const V sum = a + b;
  const V from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// The same, where b is no larger than a in exponent.
template <class V>
[[gnu::always_inline]] inline Pair<V> ordered_sum(V a, V b) {
  const V sum = a + b;
  return {sum, b - (sum - a)};
}

template <class V>
[[gnu::always_inline]] inline Pair<V> operator+(const Pair<V>& x, const Pair<V>& y) {
  const Pair<V> high = exact_sum(x.hi, y.hi);
  const Pair<V> low = exact_sum(x.lo, y.lo);
  const Pair<V> most = ordered_sum(high.hi, high.lo + low.hi);
  return ordered_sum(most.hi, most.lo + low.lo);
}

/// For the kernels, whose bounds are relative to the sizes of the terms.
template <class V>
[[gnu::always_inline]] inline Pair<V> rough_sum(const Pair<V>& x, const Pair<V>& y) {
  const Pair<V> high = exact_sum(x.hi, y.hi);
  return exact_sum(high.hi, high.lo + (x.lo + y.lo));
}

template <class V>
[[gnu::always_inline]] inline Pair<V> operator*(const Pair<V>& x, const Pair<V>& y) {
  const V product = x.hi * y.hi;
  return ordered_sum(product, product_error(x.hi, y.hi, product) + (x.hi * y.lo + x.lo * y.hi));
}

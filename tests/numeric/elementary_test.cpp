#include <thread>

#include "numeric/oracle.hpp"

namespace sgdcert::numeric_test {

BOOST_AUTO_TEST_SUITE(elementary)

template <class I>
struct Function {
  const char* name;
  I (*ours)(const I&);
  void (*reference)(arb_ptr, arb_srcptr, slong);
  bool (*in_domain)(const I&) = [](const I&) { return true; };
};

template <class I>
std::vector<Function<I>> functions() {
  return {{"exp", exp, arb_exp},
          {"expm1", expm1, arb_expm1},
          {"sin", sin, arb_sin},
          {"cos", cos, arb_cos},
          {"sqrt", sqrt, arb_sqrt, [](const I& x) { return x.lo() >= 0; }},
          {"log", log, arb_log, [](const I& x) { return x.lo() > 0; }},
          {"log1p", log1p, arb_log1p, [](const I& x) { return x.lo() > -1; }}};
}

BOOST_AUTO_TEST_CASE_TEMPLATE(functions_agree_with_arb, A, Arithmetics) {
  const A arithmetic;
  using I = typename A::Type;
  Draw draw(4);
  for (const Function<I>& function : functions<I>()) {
    for (int round = 0; round < 500; ++round) {
      const I x = draw.interval<I>();
      const I result = function.ours(x);
      BOOST_TEST_INFO_SCOPE(function.name << shown(x) << " = " << shown(result));
      BOOST_REQUIRE_EQUAL(result.is_defined(), function.in_domain(x));
      if (!result.is_defined()) continue;
      ArbBall value(draw.member(x));
      function.reference(value, value, ArbBall::bits);
      BOOST_REQUIRE(!value.is_surely_outside(result));
      BOOST_REQUIRE(!x.is_point() || is_tight<A>(result));
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(powers_agree_with_arb, A, Arithmetics) {
  const A arithmetic;
  using I = typename A::Type;
  Draw draw(5);
  for (int round = 0; round < 1500; ++round) {
    const I base = draw.interval<I>();
    const int whole = draw.between(-9, 9);
    const bool integral = round % 3 == 0;
    const I exponent = integral ? I(whole) : draw.interval<I>();
    const I result = integral ? pow(base, Integer(whole)) : pow(base, exponent);
    BOOST_TEST_INFO_SCOPE(shown(base) << " ^ " << shown(exponent) << " = " << shown(result));
    const bool is_integer = exponent.is_point() && floor(exponent).contains(exponent);
    const bool defined = base.is_positive() || (is_integer && base.is_negative()) ||
                         (exponent.is_nonnegative() && (is_integer || base.is_nonnegative()));
    BOOST_REQUIRE_EQUAL(result.is_defined(), defined);
    if (!defined) continue;
    ArbBall value(draw.member(base));
    ArbBall power(draw.member(exponent));
    arb_pow(value, value, power, ArbBall::bits);
    BOOST_REQUIRE(!value.is_surely_outside(result));
    BOOST_REQUIRE(!base.is_point() || !exponent.is_point() || is_tight<A>(result));
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(waves_reach_their_peaks_and_no_others, A, Arithmetics) {
  const A arithmetic;
  using I = typename A::Type;
  for (const long turns : {0L, 1L, -7L, 1'000'000'007L}) {
    const I near = I::pi() * 2 * turns + hull(I(-1), I(1)) / 100;
    BOOST_TEST((cos(near).hi() == 1 && (cos(near) * 1000).lo() > 999));
    BOOST_TEST((cos(near + I::pi()).lo() == -1 && (cos(near + I::pi()) * 1000).hi() < -999));
    BOOST_TEST((sin(near + I::pi() / 2).hi() == 1 && sin(near - I::pi() / 2).lo() == -1));
    BOOST_TEST(((sin(near) * 99).magnitude() < 1));
  }
  ArbBall pi;
  arb_const_pi(pi, ArbBall::bits);
  BOOST_TEST((!pi.is_surely_outside(I::pi()) && is_tight<A>(I::pi())));
}

BOOST_AUTO_TEST_CASE(a_power_with_an_unbounded_exponent_is_defined) {
  const Interval result = pow(Interval(2), Draw::make<Interval>(3, INFINITY));
  BOOST_TEST((result.is_defined() && result.lo() == 8));
}

BOOST_AUTO_TEST_CASE(values_far_outside_doubles_stay_narrow_on_any_thread) {
  const Interval tiny = pow(Interval(Rational(99, 100)), Integer("1000000000000"));
  std::string text;
  bool positive = false;
  std::thread([&] {
    text = to_text(tiny, 3);
    positive = (tiny * tiny).is_positive();
    mpfr_free_cache();
  }).join();
  BOOST_TEST(text == "[3.54744e-4364805403, 3.54745e-4364805403]");
  BOOST_TEST(positive);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::numeric_test

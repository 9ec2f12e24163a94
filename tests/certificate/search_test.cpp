#include <boost/test/unit_test.hpp>

#include "certificate/lemma_generator.hpp"
#include "linalg/guess/semidefinite.hpp"
#include "numeric/real.hpp"
#include "sgdcert/claims/check.hpp"
#include "support/error_text.hpp"

namespace sgdcert::certificate_test {

BOOST_AUTO_TEST_SUITE(searches)

namespace {

/// Maximise t, where [[2 - t, 1], [1, 3 - t]] is semidefinite and t <= 10^6.
template <class Real>
Interval least_eigenvalue(double accuracy) {
  linalg::SemidefiniteProgram<Real> program{{}, {Real(1)}};
  program.blocks.push_back(
      {2, {{0, 0, Real(2)}, {0, 1, Real(1)}, {1, 1, Real(3)}}, {{0, {{0, 0, Real(-1)}, {1, 1, Real(-1)}}}}});
  program.blocks.push_back({1, {{0, 0, Real(1e6)}}, {{0, {{0, 0, Real(-1)}}}}});
  Budget budget({});
  const auto is_enough = [&](const std::vector<Real>&, const Real& gap) { return gap < Real(accuracy); };
  return exact_interval(linalg::maximise<Real>(program, {Real(0)}, is_enough, budget)[0]);
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_solver_reaches_the_accuracy_of_its_numbers) {
  const WorkingPrecision precision(255);
  const Interval truth = (5 - sqrt(Interval(5))) / 2;
  BOOST_TEST((truth - least_eigenvalue<double>(1e-11)).magnitude().to_double() < 1e-10);
  BOOST_TEST((truth - least_eigenvalue<BigFloat>(1e-50)).magnitude().to_double() < 1e-49);
}

BOOST_AUTO_TEST_CASE(most_generated_lemmas_are_certified_and_no_twin_is) {
  LemmaGenerator lemmas(3);
  for (std::size_t kind = 0; kind < LemmaGenerator::kinds.size(); ++kind) {
    int certified = 0;
    for (int trial = 0; trial < 6; ++trial) {
      const Lemma lemma = lemmas.draw(kind);
      const auto findings = check_text(
          fmt::format("{}\nprove {}\nrefute {}", lemma.setting, lemma.truth, lemma.twin), {.effort = 0.3});
      BOOST_TEST((findings[0].verdict != Verdict::refuted && findings[1].verdict != Verdict::proved),
                 lemma.truth);
      certified += findings[0].derivation ? 1 : 0;
    }
    BOOST_TEST(certified >= (kind == 2 ? 3 : 4), LemmaGenerator::kinds.at(kind) << ": " << certified);
  }
}

BOOST_AUTO_TEST_CASE(tight_claims_need_kernels_and_multipliers) {
  for (const char* text : {"any x, y, z\nprove x^4 + y^4 + z^4 >= x*y*z*(x + y + z)",
                           "any x, y\nprove x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2",
                           "any a, b, c, d\nprove (a*c + b*d)^2 <= (a^2 + b^2)*(c^2 + d^2)",
                           "any x, y\nassume x^2 + y^2 <= 1\nprove 3*x + 4*y <= 5",
                           "any x >= 0, y >= 0, z >= 0\nprove x^3 + y^3 + z^3 >= 3*x*y*z",
                           "any x\nprove (1000*x - 1)^2*(x^2 + 1) + (1000*x - 1)^4 >= 0"}) {
    const Finding finding = check_text(text).at(0);
    BOOST_TEST((finding.derivation != nullptr), text << ": " << finding.reason);
    // Each is an equality somewhere, so its strict form is false.
    std::string twin = text;
    twin.erase(twin.rfind('='), 1);
    BOOST_TEST((check_text(twin, {.effort = 0.1}).at(0).verdict != Verdict::proved), twin);
  }
}

BOOST_AUTO_TEST_CASE(a_contradiction_is_certified) {
  BOOST_TEST(
      test::says(test::error_text([] { check_text("any x, y\nassume x^2 + y^2 < 1, x*y > 1\nprove x < y"); }),
                 "no values"));
}

BOOST_AUTO_TEST_CASE(an_assumption_implies_no_more_than_its_domain) {
  BOOST_TEST((check_text("any a >= 0\nassume 1/a^0 <= 1\nprove a > 0").at(0).verdict == Verdict::refuted));
  BOOST_TEST((check_text("any a >= 0\nassume 1/a^2 <= 1\nprove a > 0").at(0).verdict == Verdict::proved));
  BOOST_TEST(
      (check_text("any a >= 0\nassume 1/a^0 > 0, a^2 <= 0\nprove a = 0").at(0).verdict == Verdict::proved));
}

BOOST_AUTO_TEST_CASE(irrational_constants_are_noted_on_every_verdict) {
  const auto findings = check_text("any x, c > 0\nassume x^2 = 2\nprove x < 2\nrefute c < 1\nrefute 2 < 1");
  for (const Finding& finding : findings) {
    BOOST_TEST((outcome(finding) == Outcome::as_stated));
    BOOST_TEST(test::says(finding.notes.at(0), "Z3's word"));
  }
}

BOOST_AUTO_TEST_CASE(z3s_word_counts_only_on_request) {
  // Schur's inequality of degree 5 has no certificate within the search's reach.
  const std::string text =
      "any x >= 0, y >= 0, z >= 0\nprove x^3*(x - y)*(x - z) + y^3*(y - x)*(y - z) + z^3*(z - x)*(z - y) >= "
      "0";
  const Finding plain = check_text(text).at(0);
  BOOST_TEST((plain.verdict == Verdict::unknown && test::says(plain.reason, "--trust-z3")), plain.reason);
  const Finding trusting = check_text(text, {.trust_z3 = true}).at(0);
  BOOST_TEST((trusting.verdict == Verdict::proved && test::says(trusting.method, "Z3's word") &&
              !trusting.derivation));
}

BOOST_AUTO_TEST_CASE(fixed_constants_get_the_same_prover) {
  const Finding finding =
      check_text(
          "given A(0) = 0\ngiven A(k+1) = A(k) + (1 + sqrt(1 + 4*A(k)))/2\nprove A(k) >= k^2/4 for k >= 0")
          .at(0);
  BOOST_TEST((finding.verdict == Verdict::proved), finding.reason);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace sgdcert::certificate_test

#pragma once

// A data set's constants, straight from their definitions. Square roots and exponentials are taken to 600
// bits, far beyond any width that is tested; the rest is exact.

#include <algorithm>
#include <string>

#include "problem/exact_algebra.hpp"
#include "sgdcert/problem/data_set.hpp"
#include "support/arb.hpp"

namespace sgdcert::test {

using Texts = std::vector<std::vector<std::string>>;

inline Rational through_arb(void (*function)(arb_t, const arb_t, slong), const Rational& x) {
  constexpr slong bits = 600;
  fmpq_t fraction;
  arb_t ball;
  fmpq_init(fraction);
  arb_init(ball);
  fmpq_set_mpq(fraction, x.gmp());
  arb_set_fmpq(ball, fraction, bits);
  function(ball, ball, bits);
  BigFloat middle = BigFloat::with_precision(bits);
  arf_get_mpfr(middle.mpfr(), arb_midref(ball), MPFR_RNDN);
  arb_clear(ball);
  fmpq_clear(fraction);
  return to_rational(middle);
}

inline Rational shortened(const Rational& x) { return through_arb(arb_set_round, x); }

inline DataSet data_set_of(const Texts& cells, const Model& model = {}, int copies = 1) {
  DecimalTable once(cells[0].size());
  for (const auto& row : cells) {
    for (const std::string& cell : row) BOOST_REQUIRE(once.push_decimal(cell));
  }
  auto table = std::make_shared<DecimalTable>(once.columns());
  while (copies-- > 0) table->append(once);
  return {table, cells[0].size() - 1, model};
}

struct DataOracle {
  DataOracle(const Texts& cells, Model chosen) : model(std::move(chosen)) {
    for (const auto& row : cells) {
      rows.emplace_back();
      for (std::size_t j = 0; j + 1 < row.size(); ++j) rows.back().push_back(Rational::parse(row[j]));
      labels.push_back(Rational::parse(row.back()));
    }
    for (std::size_t j = 0; model.standardize && j < rows[0].size(); ++j) standardize(j);
    if (model.intercept) std::ranges::for_each(rows, [](Fractions& row) { row.emplace_back(1); });
    model.start.resize(rows[0].size());
    if (!is_logistic()) return;
    const Rational larger = std::ranges::max(labels);
    for (Rational& label : labels) label = label == larger ? 1 : -1;
  }

  bool is_logistic() const { return model.loss == Loss::logistic; }

  template <class Term>
  Rational mean(const Term& term) const {
    Rational sum;
    for (std::size_t i = 0; i < rows.size(); ++i) sum += term(i);
    return sum / rows.size();
  }

  void standardize(std::size_t j) {
    const Rational centre = mean([&](std::size_t i) { return rows[i][j]; });
    const Rational scale =
        through_arb(arb_rsqrt, mean([&](std::size_t i) { return pow(rows[i][j] - centre, 2); }));
    for (Fractions& row : rows) row[j] = shortened((row[j] - centre) * scale);
  }

  Rational slope(std::size_t i, const Fractions& x) const {
    const Rational z = dot(rows[i], x);
    return is_logistic() ? shortened(-labels[i] / (1 + through_arb(arb_exp, labels[i] * z))) : z - labels[i];
  }

  Fractions sample_gradient(std::size_t i, const Fractions& x) const {
    Fractions result = rows[i];
    const Rational factor = slope(i, x);
    for (std::size_t j = 0; j < x.size(); ++j) result[j] = factor * result[j] + model.ridge * x[j];
    return result;
  }

  Rational value(const Fractions& x) const {
    return model.ridge * dot(x, x) / 2 + mean([&](std::size_t i) {
             return is_logistic() ? through_arb(arb_log1p, through_arb(arb_exp, -labels[i] * dot(rows[i], x)))
                                  : pow(slope(i, x), 2) / 2;
           });
  }

  /// One step of Newton's method, which is exact for the squared loss.
  Fractions newton(Fractions x) const {
    Fractions weights;
    Fractions gradient(x.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Rational pull = abs(slope(i, x));
      weights.push_back(is_logistic() ? shortened(pull * (1 - pull)) : 1);
      const Fractions sample = sample_gradient(i, x);
      for (std::size_t j = 0; j < x.size(); ++j) gradient[j] += sample[j] / rows.size();
    }
    const Fractions step = solve_exactly(weighted_gram(rows, weights, model.ridge), gradient);
    for (std::size_t j = 0; j < x.size(); ++j)
      x[j] = is_logistic() ? shortened(x[j] - step[j]) : x[j] - step[j];
    return x;
  }

  Model model;
  FractionMatrix rows;
  Fractions labels;
};

}  // namespace sgdcert::test

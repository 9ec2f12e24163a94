#pragma once

// True lemmas that are tight somewhere, each with a twin that is slightly false there.

#include <fmt/format.h>

#include <random>

#include "certificate/search/algebra.hpp"
#include "formula/calculus.hpp"

namespace sgdcert::certificate_test {

struct Lemma {
  std::string setting;
  std::string truth;
  std::string twin;
};

class LemmaGenerator {
 public:
  static constexpr std::array kinds{"Sums of squares",
                                    "Products of linear hypotheses",
                                    "Squares times quadratic hypotheses",
                                    "Steps of an induction",
                                    "Roots, min and max",
                                    "exp, log and powers"};

  explicit LemmaGenerator(unsigned seed) : random_(seed) {}

  Lemma draw(std::size_t kind) {
    for (Rational& x : point_) x = between(-2, 2);
    return kind < 3 ? polynomial_lemma(kind) : stated_lemma(kind);
  }

 private:
  using Poly = certificate::Poly;

  int between(int lo, int hi) { return lo + static_cast<int>(random_() % (hi - lo + 1)); }
  Poly times(const Poly& a, const Poly& b) { return certificate::times(a, b, budget_); }
  std::string text(const Poly& p) const { return full_text(certificate::formula_of(p, variables_), "k"); }

  /// It is zero at the point.
  Poly line() {
    Poly p;
    while (p.empty()) {
      for (AtomId i = 0; i < point_.size(); ++i)
        p += (certificate::power_of(i, 1) - Poly(point_[i])).scaled(between(-3, 3));
    }
    return p;
  }

  Lemma polynomial_lemma(std::size_t kind) {
    std::string setting = "any x, y, z";
    Poly total;
    Poly last(1);
    for (int count = between(2, 3); count > 0; --count) {
      const Poly root = kind == 0 && between(0, 1) == 0 ? times(line(), line()) + line() : line();
      const Poly hypothesis = kind == 0 ? Poly(1) : kind == 1 ? line() : line() - times(root, root);
      if (kind > 0) setting += fmt::format("\nassume {} >= 0", text(hypothesis));
      total +=
          kind == 1 ? times(hypothesis, last).scaled(between(1, 4)) : times(hypothesis, times(root, root));
      last = hypothesis;
    }
    return {setting, text(total) + " >= 0", text(total) + " >= 0.001"};
  }

  Lemma stated_lemma(std::size_t kind) {
    // The third field is 1 in a claim, and 0.99 in its twin.
    static constexpr std::array<std::array<const char*, 2>, 9> forms{{
        {"any c > 1, t >= c, b > 0, 0 <= u <= {0}*b/(c - 1)/t",
         "(1 - c/t)*u + {0}*b/t^2 <= {2}*{0}*b/(c - 1)/(t + 1)"},
        {"any m > 0, L >= m, 0 < r <= 1/({0}*L), v > 0, 0 <= u <= {1}*r*v/m",
         "(1 - r*m)*u + {1}*r^2*v <= {2}*{1}*r*v/m"},
        {"any a > 0, t >= 2, 0 <= u <= 1/({0}*a*t)", "u - {0}*a*u^2 <= {2}/({0}*a*(t + 1))"},
        {"any a > 0, b > 0, x > 0", "2*sqrt({0}*{1}*a*b) <= {2}*({0}*a*x + {1}*b/x)"},
        {"any a >= 0, b >= 0", "sqrt({0}*a) + sqrt({1}*b) <= {2}*sqrt(2*({0}*a + {1}*b))"},
        {"any a > 0, b > 0, x > 0", "min({0}*a*x, {1}*b/x)^2 <= {2}*{0}*{1}*a*b"},
        {"any a > 0, x >= 0", "exp(-{0}*a*x) <= {2}/(1 + {0}*a*x)"},
        {"any a > 0, b > 0", "log({0}*a + {1}*b) - log({0}*a) <= {2}*{1}*b/({0}*a)"},
        {"any 0 <= p <= 1, x >= 0", "(1 + {0}*x)^p <= {2}*(1 + {0}*p*x)"},
    }};
    const auto& [setting, claim] = forms.at(3 * (kind - 3) + between(0, 2));
    const int first = between(1, 9);
    const int second = between(1, 9);
    const auto filled = [&](const char* form, const char* share) {
      return fmt::format(fmt::runtime(form), first, second, share);
    };
    return {filled(setting, ""), filled(claim, "1"), filled(claim, "0.99")};
  }

  std::mt19937 random_;
  Budget budget_{{}};
  std::vector<Formula> variables_{Formula::variable("x"), Formula::variable("y"), Formula::variable("z")};
  std::array<Rational, 3> point_;
};

}  // namespace sgdcert::certificate_test

// p = the sum of (product of inequalities) (sum of squares), plus multiples of the equations, with every term
// of bounded degree.

#include <algorithm>
#include <set>

#include "certificate/search/descent.hpp"
#include "certificate/search/gram_matrices.hpp"

namespace sgdcert::certificate {
namespace {

constexpr std::size_t most_entries = 900;

struct Shape {
  int degree;
  int factors;       ///< The most inequalities in one product.
  bool has_squares;  ///< Otherwise it is a linear program.
};

/// The constant comes last, where a factorization leaves it a square of its own. Empty if there are too many.
std::vector<Powers> monomials(const std::vector<AtomId>& ids, int degree) {
  std::set<Powers> all{Powers()};
  for (int i = 0; i < degree; ++i) {
    for (const Powers& lower : std::vector(all.begin(), all.end())) {
      for (const AtomId id : ids) all.insert(times(lower, {{id, 1}}));
      if (all.size() > most_entries) return {};
    }
  }
  return {all.rbegin(), all.rend()};
}

class Combination {
 public:
  Combination(const std::vector<Fact>& facts, std::vector<AtomId> ids, const Shape& shape, Budget& budget)
      : facts_(facts), ids_(std::move(ids)), shape_(shape), budget_(budget), matrices_(budget) {}

  std::optional<Evidence> find(const Poly& p, Sign wanted, const std::vector<Formula>& atoms) {
    if (wanted != Sign::zero && !add_products({Poly(1), Sign::positive, number(1)}, 0, shape_.factors))
      return {};
    for (const Fact& fact : facts_) {
      if (fact.sign == Sign::zero && !add_equation(fact)) return {};
    }
    for (const auto& [powers, c] : p.terms()) equations_[powers].add({}, -c);
    if (!std::ranges::all_of(equations_,
                             [&](const auto& equation) { return matrices_.impose(equation.second); }))
      return {};
    // The short answer may have lost the term that makes it strict.
    for (const bool sparse : {true, false}) {
      if (sparse && shape_.has_squares) continue;
      GramMatrices solved = matrices_;
      if (!solved.solve(sparse)) return {};
      if (auto total = total_of(solved, atoms); total && implies(sign_of(*total), wanted)) return total;
    }
    return {};
  }

 private:
  struct Term {
    Evidence evidence;
    std::vector<Powers> basis;
    std::size_t first;  ///< The block of a product, or the first entry of an equation's multiplier.
  };

  void add_entry(std::size_t entry, const Poly& p) {
    for (const auto& [powers, c] : p.terms()) equations_[powers].add({{entry, 1}}, c);
  }

  bool add_products(const Fact& product, std::size_t first, int factors) {
    const int room = shape_.degree - total_degree(product.poly);
    const std::vector<Powers> basis = monomials(ids_, shape_.has_squares ? room / 2 : 0);
    if (basis.empty() || matrices_.entry_count() + basis.size() * basis.size() / 2 > most_entries)
      return false;
    const std::size_t block = matrices_.add_block(basis.size());
    products_.push_back({product.evidence, basis, block});
    for (std::size_t j = 0; j < basis.size(); ++j) {
      for (std::size_t i = 0; i <= j; ++i)
        add_entry(matrices_.entry_of(block, i, j),
                  times(product.poly, Poly(i == j ? 1 : 2, times(basis[i], basis[j])), budget_));
    }
    for (std::size_t i = first; factors > 0 && i < facts_.size(); ++i) {
      const Fact& fact = facts_[i];
      if (fact.sign == Sign::zero || total_degree(fact.poly) > room) continue;
      const Fact next{times(product.poly, fact.poly, budget_), Sign::nonnegative,
                      product.evidence * fact.evidence};
      if (!add_products(next, shape_.has_squares ? i + 1 : i, factors - 1)) return false;
    }
    return true;
  }

  bool add_equation(const Fact& fact) {
    const int room = shape_.degree - total_degree(fact.poly);
    if (room < 0) return true;
    const Term& term =
        multiples_.emplace_back(Term{fact.evidence, monomials(ids_, room), matrices_.entry_count()});
    for (const Powers& powers : term.basis)
      add_entry(matrices_.add_free_entry(), times(fact.poly, Poly(1, powers), budget_));
    return !term.basis.empty() && matrices_.entry_count() <= most_entries;
  }

  std::optional<Evidence> total_of(const GramMatrices& solved, const std::vector<Formula>& atoms) const {
    Evidence total;
    for (const auto& [evidence, basis, block] : products_) {
      const auto squares = solved.squares_of(block);
      if (!squares) return {};
      for (const auto& [weight, vector] : *squares) {
        Poly root;
        for (std::size_t i = 0; i < basis.size(); ++i) root.add(basis[i], vector[i]);
        total = std::move(total) + square_of(weight, root, atoms) * evidence;
      }
    }
    for (const auto& [evidence, basis, first] : multiples_) {
      Poly factor;
      for (std::size_t i = 0; i < basis.size(); ++i) factor.add(basis[i], solved.value(first + i));
      if (!factor.empty())
        total = std::move(total) + Evidence{Evidence::Kind::multiple, formula_of(factor, atoms), {evidence}};
    }
    return total;
  }

  const std::vector<Fact>& facts_;
  std::vector<AtomId> ids_;
  Shape shape_;
  Budget& budget_;
  GramMatrices matrices_;
  std::map<Powers, Poly> equations_;  ///< For the coefficient of each monomial.
  std::vector<Term> products_;
  std::vector<Term> multiples_;
};

}  // namespace

std::optional<Identity> by_optimization(const Poly& p, Sign wanted, const std::vector<Fact>& facts,
                                        const std::vector<Formula>& atoms, Budget& budget) {
  const std::vector<AtomId> own = atoms_of(p);
  std::set<AtomId> ids(own.begin(), own.end());
  for (const Fact& fact : facts) std::ranges::copy(atoms_of(fact.poly), std::inserter(ids, ids.end()));
  const int degree = std::max(total_degree(p), 1);
  const int even = degree + degree % 2;
  for (const Shape& shape : std::initializer_list<Shape>{{degree, 1, false},
                                                         {degree, degree, false},
                                                         {degree + 1, 2, false},
                                                         {even, 1, true},
                                                         {even, 2, true},
                                                         {even + 2, 1, true},
                                                         {even + 2, 2, true}}) {
    if (auto total = Combination(facts, {ids.begin(), ids.end()}, shape, budget).find(p, wanted, atoms))
      return Identity{*total};
  }
  // Some polynomials are sums of squares only after a positive multiple is taken.
  if (!facts.empty() || wanted == Sign::zero) return {};
  Fact size{Poly(1), Sign::positive, number(1)};
  for (const AtomId id : ids)
    size = {size.poly + power_of(id, 2), size.sign, size.evidence + square_of(1, power_of(id, 1), atoms)};
  const auto total = Combination(facts, {ids.begin(), ids.end()}, {even + 2, 0, true}, budget)
                         .find(times(p, size.poly, budget), wanted, atoms);
  return total ? std::optional(Identity{*total, size.evidence}) : std::nullopt;
}

}  // namespace sgdcert::certificate

// Elimination modulo a prime is quick, and finds a relation whose weights are short fractions. Elimination in
// integers finds any. Either way the result is checked against every row in integers.

#include "problem/data/exact_facts.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>

#include "numeric/budget.hpp"

namespace sgdcert::problem {
namespace {

IntegerVector without_denominators(const std::vector<Rational>& fractions) {
  Integer common = 1;
  for (const Rational& each : fractions) common = lcm(common, each.denominator());
  IntegerVector result;
  result.reserve(fractions.size());
  for (const Rational& each : fractions) result.emplace_back(common / each.denominator() * each.numerator());
  return result;
}

/// A multiple of these cells of a row.
IntegerVector integer_cells(const DecimalTable& table, std::size_t row,
                            const std::vector<std::size_t>& columns) {
  std::vector<Rational> cells(columns.size(), 1);
  for (std::size_t j = 0; j < columns.size(); ++j) {
    if (columns[j] < table.columns()) cells[j] = table.exact(row, columns[j]);
  }
  return without_denominators(cells);
}

Integer integer_dot(const IntegerVector& a, const IntegerVector& b) {
  Integer sum;
  for (std::size_t j = 0; j < a.size(); ++j) mpz_addmul(sum.get_mpz_t(), a[j].get_mpz_t(), b[j].get_mpz_t());
  return sum;
}

/// Keeps the combinations of the basis that are orthogonal to the row. By Sylvester's identity their entries
/// are minors, so the last pivot divides them exactly.
void eliminate(std::vector<IntegerVector>& basis, const IntegerVector& row, Integer& last_pivot,
               Budget& budget) {
  const auto found =
      std::ranges::find_if(basis, [&](const IntegerVector& v) { return integer_dot(v, row) != 0; });
  if (found == basis.end()) return;
  const IntegerVector leaving = std::move(*found);
  basis.erase(found);
  const Integer pivot = integer_dot(leaving, row);
  const double limbs = static_cast<double>(mpz_size(pivot.get_mpz_t()));
  budget.spend(static_cast<double>(basis.size() * row.size()) * (40 + 2 * std::pow(limbs, 1.7)));
  for (IntegerVector& v : basis) {
    const Integer product = integer_dot(v, row);
    for (std::size_t j = 0; j < v.size(); ++j) {
      v[j] = pivot * v[j] - product * leaving[j];
      mpz_divexact(v[j].get_mpz_t(), v[j].get_mpz_t(), last_pivot.get_mpz_t());
    }
  }
  last_pivot = pivot;
}

using Residues = std::vector<std::uint64_t>;
constexpr std::uint64_t prime = (1UL << 61) - 1;

/// a b + c modulo the prime.
std::uint64_t multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const __uint128_t full = static_cast<__uint128_t>(a) * b + c;
  const std::uint64_t folded =
      (static_cast<std::uint64_t>(full) & prime) + static_cast<std::uint64_t>(full >> 61);
  return folded >= prime ? folded - prime : folded;
}

std::uint64_t modular_dot(const Residues& a, const Residues& b) {
  std::uint64_t sum = 0;
  for (std::size_t j = 0; j < a.size(); ++j) sum = multiply_add(a[j], b[j], sum);
  return sum;
}

/// Rows in echelon form: each is 1 at its pivot, and 0 at the pivots before it.
struct ModularRows {
  std::vector<std::pair<std::size_t, Residues>> pivots;

  /// The row must not be a combination of the others.
  void add(Residues row) {
    for (const auto& [pivot, other] : pivots) {
      if (row[pivot] == 0) continue;
      const std::uint64_t factor = prime - row[pivot];
      for (std::size_t j = pivot; j < row.size(); ++j) row[j] = multiply_add(factor, other[j], row[j]);
    }
    const auto lead = std::ranges::find_if(row, [](std::uint64_t x) { return x != 0; });
    Integer inverse(*lead);
    mpz_invert(inverse.get_mpz_t(), inverse.get_mpz_t(), Integer(prime).get_mpz_t());
    for (std::uint64_t& entry : row) entry = multiply_add(entry, inverse.get_ui(), 0);
    pivots.emplace_back(lead - row.begin(), row);
  }

  /// Changes the entries at the pivots, so that v is orthogonal to every row.
  Residues orthogonal(Residues v) const {
    for (std::size_t i = pivots.size(); i-- > 0;) {
      const auto& [pivot, row] = pivots[i];
      v[pivot] = 0;
      v[pivot] = (prime - modular_dot(row, v)) % prime;
    }
    return v;
  }
};

/// A relation modulo the prime. If there is none, there is none in integers either.
std::optional<Residues> modular_relation(const DecimalTable& table, const std::vector<std::size_t>& columns,
                                         Budget& budget) {
  ModularRows echelon;
  Residues row(columns.size());
  // A row that is orthogonal to a scattered null vector is, in all likelihood, no news.
  Residues probe(columns.size());
  std::ranges::generate(probe, [random = std::mt19937_64()]() mutable { return random() % prime; });
  for (std::size_t i = 0; i < table.rows(); ++i) {
    std::ranges::transform(integer_cells(table, i, columns), row.begin(),
                           [](const Integer& x) { return mpz_fdiv_ui(x.get_mpz_t(), prime); });
    if (modular_dot(row, probe) == 0) continue;
    budget.spend(3 * static_cast<double>(row.size() * echelon.pivots.size()));
    echelon.add(row);
    if (echelon.pivots.size() == columns.size()) return {};
    probe = echelon.orthogonal(probe);
  }
  Residues first_free(columns.size(), 1);
  for (const auto& each : echelon.pivots) first_free[each.first] = 0;
  std::fill(std::ranges::find(first_free, 1) + 1, first_free.end(), 0);
  return echelon.orthogonal(first_free);
}

/// The fraction with this residue whose numerator is below 2^30, by Euclid's algorithm.
Rational short_fraction(std::uint64_t residue) {
  std::pair<long, long> before(prime, 0);
  std::pair<long, long> now(residue, 1);
  while (now.first >= 1L << 30) {
    const long quotient = before.first / now.first;
    before = std::exchange(now, {before.first - quotient * now.first, before.second - quotient * now.second});
  }
  return Rational(now.first) / now.second;
}

/// Integer weights with these residues, up to a factor. Empty unless their common denominator is short.
std::optional<IntegerVector> lifted(const Residues& residues) {
  std::vector<Rational> fractions;
  Integer common = 1;
  for (const std::uint64_t residue : residues) {
    fractions.push_back(short_fraction(residue));
    common = lcm(common, fractions.back().denominator());
    if (bit_length(common) > 128) return {};
  }
  return without_denominators(fractions);
}

std::optional<IntegerVector> relation_in_integers(const DecimalTable& table,
                                                  const std::vector<std::size_t>& columns, Budget& budget) {
  budget.spend(10 * std::pow(columns.size(), 3));
  std::vector basis(columns.size(), IntegerVector(columns.size()));
  for (std::size_t j = 0; j < basis.size(); ++j) basis[j][j] = 1;
  Integer last_pivot = 1;
  for (std::size_t row = 0; row < table.rows() && !basis.empty(); ++row) {
    eliminate(basis, integer_cells(table, row, columns), last_pivot, budget);
  }
  return basis.empty() ? std::nullopt : std::optional(basis.front());
}

}  // namespace

std::optional<IntegerVector> exact_relation(const DecimalTable& table,
                                            const std::vector<std::size_t>& columns, const Options& options) {
  Budget budget(with_digits(options, 1));
  try {
    const auto residues = modular_relation(table, columns, budget);
    if (!residues) return {};
    auto weights = lifted(*residues);
    for (std::size_t row = 0; weights && row < table.rows(); ++row) {
      if (integer_dot(*weights, integer_cells(table, row, columns)) != 0) weights.reset();
    }
    return weights ? weights : relation_in_integers(table, columns, budget);
  } catch (const OutOfBudget&) {
    return {};
  }
}

}  // namespace sgdcert::problem

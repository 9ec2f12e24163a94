#pragma once

// The precisions to try after doubles, and what they cost in nominal nanoseconds.

#include <cmath>
#include <cstddef>
#include "numeric/real.hpp"

namespace sgdcert::linalg {

inline constexpr long most_bits = 4096;
/// The work that one rise in precision may take at effort 1.
inline constexpr double precision_allowance = 120e9;

/// Cells and entries would reach pairs of doubles through MPFR, so that rung would gain little.
inline long first_bits(int digits) { return precision_for(std::max(bits_in(digits) + 48, pair_bits + 1)); }

/// Of one product and sum.
inline double operation_cost(long bits) { return 30 + 0.15 * std::pow(bits, 1.2); }

/// Of one term of a sliced matrix product.
inline double term_cost(long bits) { return 1 + 2e-4 * static_cast<double>(bits * bits); }

/// Of one pass over a table.
inline double pass_cost(std::size_t rows, std::size_t columns, long bits) {
  return 5 * operation_cost(bits) * static_cast<double>(rows) * static_cast<double>(columns);
}

inline double gram_cost(std::size_t rows, std::size_t size, long bits) {
  return pass_cost(rows, size, bits) + term_cost(bits) * static_cast<double>(rows) * std::pow(size, 2) / 2;
}

/// Of one eigenvalue or solve: three factorizations and some hundred products with a vector.
inline double spectral_cost(std::size_t size, long bits) {
  return term_cost(bits) * std::pow(size, 3) / 2 + 100 * operation_cost(bits) * std::pow(size, 2);
}

}  // namespace sgdcert::linalg

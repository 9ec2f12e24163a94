#pragma once

#include <optional>
#include <vector>

#include "sgdcert/numeric/decimal_table.hpp"
#include "sgdcert/numeric/options.hpp"

namespace sgdcert::problem {

using IntegerVector = std::vector<Integer>;

/// Weights, not all zero, with which these columns sum to exactly zero in every row. Empty if there are none,
/// or if the search costs too much. The column after the table's last stands for a column of ones.
std::optional<IntegerVector> exact_relation(const DecimalTable& table,
                                            const std::vector<std::size_t>& columns, const Options& options);

}  // namespace sgdcert::problem

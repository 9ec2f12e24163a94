#pragma once

#include <Eigen/Core>
#include <optional>

#include "numeric/budget.hpp"
#include "sgdcert/analysis/analyze.hpp"

namespace sgdcert::analysis {

/// Runs SGD in doubles from a fixed seed, on least squares or Gaussian design. Each row is what one run
/// reports. There are `most` rows, or as many as a search's budget allows. Empty if that is under a hundred.
std::optional<Eigen::MatrixXd> reference_runs(const Problem& problem, const Run& run, long most,
                                              Budget& budget);

}  // namespace sgdcert::analysis

#pragma once

#include <string>
#include <vector>

#include "sgdcert/claims/statement.hpp"

namespace sgdcert {

/// The hypotheses of a statement that `check` has answered, and its proof step by step if that has
/// certificates. Otherwise it names the method or the counter-example.
std::string explain(const Statement& statement, const Finding& finding);

/// The same for each statement, as a LaTeX document that needs only amsmath.
std::string to_latex(const std::vector<Statement>& statements, const std::vector<Finding>& findings);

}  // namespace sgdcert

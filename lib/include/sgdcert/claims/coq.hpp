#pragma once

#include <string>
#include <vector>

#include "sgdcert/claims/statement.hpp"

namespace sgdcert {

struct CoqFile {
  std::string text;                   ///< Needs only Coq's standard library.
  std::vector<std::string> theorems;  ///< Their names, in order.
  std::vector<std::string> left_out;  ///< Each statement that has no theorem, and why. The text says so too.
};

/// A theorem and its proof for each statement that has certificates, or is decided and about a rational
/// recurrence with fixed constants. `findings` are those of `check`, one for each statement.
CoqFile to_coq(const std::vector<Statement>& statements, const std::vector<Finding>& findings);

}  // namespace sgdcert

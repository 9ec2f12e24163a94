#pragma once

// Runs statements. Each has a budget of its own. Bad input, such as an undefined formula, throws InputError
// with the statement's place.

#include <filesystem>
#include <string_view>
#include <vector>

#include "sgdcert/claims/statement.hpp"

namespace sgdcert {

Finding check(const Statement& statement, const Options& options = {});
using OnFinding = std::function<void(const Finding&)>;

/// One finding for each statement, in order. `on_finding` sees each as soon as it is reached.
std::vector<Finding> check(const Claims& claims, const Options& options = {},
                           const OnFinding& on_finding = {});

inline std::vector<Finding> check_file(const std::filesystem::path& file, const Options& options = {}) {
  return check(Claims::read(file), options);
}

inline std::vector<Finding> check_text(std::string_view text, const Options& options = {}) {
  return check(Claims::parse(text), options);
}

}  // namespace sgdcert

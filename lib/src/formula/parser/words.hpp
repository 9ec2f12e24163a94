#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sgdcert/formula/formula.hpp"

namespace sgdcert::parser {

std::optional<Formula> built_in_constant(std::string_view name);
/// The operator of `exp`, `if`, `sum` and the like.
std::optional<Op> built_in_operator(std::string_view name);
bool is_built_in_schedule(std::string_view name);
/// Throws InputError, with the right form, if no schedule of this name takes that many arguments.
Formula built_in_schedule(std::string_view name, std::vector<Formula> arguments);
std::vector<std::string> built_in_names();

/// Changes ASCII letters only, whatever the locale.
std::string lower_case(std::string_view text);
/// `; did you mean 'mu'?` for the first of the closest candidates, or nothing if none is close.
std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates);

}  // namespace sgdcert::parser

#pragma once

#include <vector>

#include "io/input/layout.hpp"

namespace sgdcert::input {

/// The separator under which these first lines of a table, none of them blank, hold the most numbers.
char find_separator(const InputFile& file, const std::vector<Line>& lines, Width width);

}  // namespace sgdcert::input

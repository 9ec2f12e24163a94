#pragma once

// A finding as lines of words and formulas, which plain text and LaTeX set in their own ways.

#include <variant>

#include "sgdcert/claims/statement.hpp"

namespace sgdcert::narrative {

/// Words are only ever text, whoever wrote them.
using Words = std::vector<std::variant<std::string, Formula>>;

struct Line {
  enum class Kind { heading, sentence, numbered };

  Kind kind;
  int depth;
  Words words;
  int number = 0;
};

std::vector<Line> lines_for(const Statement& statement, const Finding& finding);

/// For math mode.
std::string latex_of(const Formula& formula, const std::string& index_name);
/// For text mode.
std::string latex_of(std::string_view text);

}  // namespace sgdcert::narrative

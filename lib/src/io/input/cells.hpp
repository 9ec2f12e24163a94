#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sgdcert::input {

/// As a separator, this stands for any run of spaces and tabs.
inline constexpr char white_space = ' ';

using Cells = std::vector<std::string_view>;

/// Splits a line into views of its cells, without their quotes and surrounding space. A cell whose quote is
/// not closed in good order is left as it stands.
void split(std::string_view line, char separator, Cells& cells);
/// The number of cells up to the last one that is not empty.
std::size_t filled_width(const Cells& cells);

std::string_view trim(std::string_view text);
/// A line that starts with #, unless that begins a spreadsheet's error value such as #N/A.
bool is_comment(std::string_view line);

enum class CellKind {
  empty,
  number,
  missing,  ///< NA, nan, inf, ? and the like.
  garbled,  ///< Digits that make no number, as in 1.2.3 or 5%.
  text,
};

CellKind kind_of(std::string_view cell);
/// Respells a decimal comma, a typographic minus, Fortran's exponent letter, True and False.
std::string plain_spelling(std::string_view cell);
/// Whether the one point or comma could as well group thousands, as in 1,234.
bool may_group_thousands(std::string_view number);

/// A name as shown to the user: valid UTF-8, on one line.
std::string clean_name(std::string_view cell);
/// A name as compared: in lower case, with _ for spaces and hyphens.
std::string folded(std::string_view name);
/// `a, b, c`, cut short if there are many.
std::string listed(const std::vector<std::string>& names);
/// `1 row`, `2 rows`.
std::string counted(std::size_t count, std::string_view noun);

}  // namespace sgdcert::input

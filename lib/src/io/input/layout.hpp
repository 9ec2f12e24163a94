#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <optional>
#include "io/input/cells.hpp"
#include "io/input/input_file.hpp"
#include "sgdcert/io/header_line.hpp"

namespace sgdcert::input {

/// How a table is written, as its first lines show.
struct Layout {
  char separator = ',';
  std::size_t width = 0;           ///< Cells in a row, with the row label.
  bool row_labels = false;         ///< The first column names the rows.
  std::vector<std::string> names;  ///< `width` of them, or none.
  std::string header;              ///< The header as written, to know it when it comes again.
  std::size_t first_row_line = 0;  ///< No row stands above this line.
  std::vector<std::string> first_row;
  std::vector<std::size_t> title_lines;
  std::optional<ArrayFormat> array;  ///< With this, only the width is set.

  /// `'age'` or `column 3`, for messages.
  std::string column_text(std::size_t column) const;
};

/// Whether a caller is content with one column. A line such as `0,5` then has two readings.
enum class Width { several, one_or_more };

/// Throws InputError if there is no row, or if the first lines can be read in two ways.
Layout find_layout(InputFile& file, Width width, HeaderLine choice);

/// The separator under which these first lines of a table, none of them blank, hold the most numbers.
char find_separator(const InputFile& file, const std::vector<Line>& lines, Width width);

}  // namespace sgdcert::input

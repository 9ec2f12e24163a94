#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <array>
#include <functional>
#include <optional>
#include "io/input/layout.hpp"
#include "sgdcert/io/data_files.hpp"
#include "sgdcert/numeric/decimal_table.hpp"

namespace sgdcert::input {

/// The numbers in some columns of a file, and where they stood.
struct Rows {
  std::shared_ptr<DecimalTable> table;
  std::string file;
  char separator = white_space;
  std::vector<std::size_t> columns;  ///< The file's column for each of the table's.
  /// (row, line) wherever a row is not on the line after the row before.
  std::vector<std::pair<std::size_t, std::size_t>> line_jumps;
  std::string remarks;  ///< What was passed over, as clauses that start with "; ".

  /// Of the rows without a value: the largest number in the first of the chosen columns.
  double largest_skipped = 0;
  std::array<std::string, 2> words;  ///< The smaller and the larger label, if they are words.

  /// Records the line of the next row, which has this number.
  void note_line(std::size_t row, std::size_t line);
  Place place(std::size_t row, std::size_t column) const;
};

struct RowRules {
  std::vector<std::size_t> columns;  ///< The other cells may hold anything.
  /// Passes over a row whose cell in the last of those is empty.
  bool skips_empty = false;
  /// Whether a word in an unread first column of numbers is refused. It marks a footer, such as Total.
  bool refuses_footer = true;
  std::vector<std::size_t> constant_columns;  ///< These must keep their first value.
  std::optional<std::size_t> label_column;    ///< This may hold two words in place of numbers.
  std::string remedy_for_text = "encode it as numbers or remove it";
};

Rows read_rows(InputFile& file, const Layout& layout, const RowRules& rules);

/// Whether the file's first lines are in LIBSVM's format.
bool is_sparse(InputFile& file);
/// Reads a LIBSVM file. Its columns are the features, named by their numbers, and then `label`. `choose` sees
/// their names and the number of rows, and gives those to keep, in order.
using ChooseColumns =
    std::function<std::vector<std::size_t>(std::vector<std::string> names, std::size_t rows)>;
Rows read_sparse_rows(InputFile& file, const ChooseColumns& choose);

/// Throws InputError past the limit on cells.
void check_cells(const InputFile& file, std::size_t rows, std::size_t columns);

}  // namespace sgdcert::input

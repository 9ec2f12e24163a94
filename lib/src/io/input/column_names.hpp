#pragma once

// The names that are recognised in a header, and the names that users give in flags.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sgdcert/io/data_files.hpp"
#include "sgdcert/io/schedule_file.hpp"

namespace sgdcert::input {

/// A file's columns.
struct Columns {
  /// The one with this name in any letter case, or this number from 1. Throws InputError if there is none.
  std::size_t find(const std::string& name) const;
  /// Whether it is named as row labels are.
  bool labels_rows(std::size_t column) const;
  /// Those that are not.
  std::vector<std::size_t> unlabelled() const;
  /// Empty if there is no header.
  std::vector<std::string> names_of(const std::vector<std::size_t>& columns) const;
  /// A remark that names the columns that are not among these.
  std::string passed_over(const std::vector<std::size_t>& read) const;

  std::string file;
  std::vector<std::string> names;  ///< `count` of them, or none.
  std::size_t count = 0;
};

struct DataColumns {
  std::vector<std::size_t> read;  ///< In the file's order, with the target.
  std::size_t target = 0;         ///< Its position in `read`.
};

DataColumns data_columns(const Columns& columns, const DataFileOptions& options);

struct LogColumns {
  std::size_t rate = 0;
  std::optional<std::size_t> step;
  /// These tell runs or metrics apart, so each must keep its first value.
  std::vector<std::size_t> series;
  /// The step is only a row label, which says nothing unless it skips a number.
  bool step_is_label = false;
};

/// `first_row` may be short. Throws InputError, with the flag to give, unless the names are known.
LogColumns log_columns(const Columns& columns, const std::vector<std::string>& first_row,
                       const LogOptions& options);

}  // namespace sgdcert::input

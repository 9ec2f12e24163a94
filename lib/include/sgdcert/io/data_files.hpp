#pragma once

// Readers of tables, plain or compressed. Each throws InputError, with the place, rather than guess. A
// `description` says in one line what was read, and is meant to be shown to the user.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <functional>
#include "sgdcert/io/header_line.hpp"
#include "sgdcert/numeric/decimal_table.hpp"

namespace sgdcert {

struct FileLimits {
  static constexpr std::size_t columns = 1'000'000;
  static constexpr std::size_t cells = 250'000'000;  ///< Rows times columns, for sparse files too.
  static constexpr std::size_t line_bytes = std::size_t{64} << 20;
  static constexpr std::size_t decompressed_bytes = std::size_t{8} << 30;
  static constexpr std::size_t expansion = 500;  ///< Of a compressed file, beyond its first 64 MiB of text.
  static constexpr std::size_t logged_steps = 100'000'000;
};

struct TableFile {
  std::shared_ptr<const DecimalTable> table;
  std::vector<std::string> names;  ///< One for each column, or none if the file has no header.
  std::string description;
};

/// Every column of a CSV, TSV or white-space table, except row labels, or of a NumPy array.
TableFile read_table(const std::filesystem::path& path, HeaderLine header = HeaderLine::unstated);

struct DataFileOptions {
  /// A column's name in any letter case, or its number from 1. Empty for the last column.
  std::string target;
  /// For the logistic loss: the target holds two numbers or two words. The larger, or the later in the
  /// alphabet, gets the larger number.
  bool two_labels = false;
  /// Named as the target is. Empty for all columns but the target, row labels and those in `ignore`.
  std::vector<std::string> features;
  std::vector<std::string> ignore;
  HeaderLine header = HeaderLine::unstated;
  /// Sees the size of a sparse file before its zeros are filled in, and may throw.
  std::function<void(std::size_t rows, std::size_t features)> check_size;
};

/// For `DataSet(file.table, file.target, model, file.names)`.
struct DataFile : TableFile {
  std::size_t target = 0;
};

/// A table, a NumPy array or a LIBSVM file.
DataFile read_data(const std::filesystem::path& path, const DataFileOptions& options = {});

/// For `Spectrum(file.eigenvalues, file.noise, file.start)`.
struct SpectrumFile {
  DecimalColumn eigenvalues;
  std::optional<DecimalColumn> noise;
  std::optional<DecimalColumn> start;
  std::string description;
};

SpectrumFile read_spectrum(const std::filesystem::path& path, HeaderLine header = HeaderLine::unstated);

/// One row or one column of numbers, such as a start. Its length shows whether a header was taken for a
/// number.
std::vector<Rational> read_vector(const std::filesystem::path& path,
                                  HeaderLine header = HeaderLine::no_if_unclear);

}  // namespace sgdcert

#pragma once

// NumPy's .npy format, versions 1 to 3.

#include <cstddef>
#include <vector>

#include "io/input/input_file.hpp"
#include "sgdcert/numeric/decimal_table.hpp"

namespace sgdcert::input {

struct ArrayFormat {
  char type = 'f';  ///< f, i, u or b.
  std::size_t bytes = 8;
  bool is_big_endian = false;
  bool is_by_column = false;
  std::size_t rows = 0;
  std::size_t columns = 1;
};

ArrayFormat read_array_format(InputFile& file);

/// Reads these columns from what follows the format.
void read_array(InputFile& file, const ArrayFormat& format, const std::vector<std::size_t>& columns,
                DecimalTable& table);

}  // namespace sgdcert::input

#pragma once

#include <string_view>

namespace sgdcert {

/// Whether a table's first line names its columns, where that line holds only numbers.
enum class HeaderLine {
  unstated,  ///< A line that could be either is refused.
  yes,
  no,
  yes_if_unclear,  ///< These two settle only a line that would be refused, so one choice can serve many
                   ///< files.
  no_if_unclear,
};

/// Reads `yes` or `no`. Throws InputError otherwise.
HeaderLine parse_header_line(std::string_view text);

}  // namespace sgdcert

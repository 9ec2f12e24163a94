#include <fmt/format.h>

#include <algorithm>

#include "io/output/shown.hpp"
#include "sgdcert/io/write.hpp"

namespace sgdcert {
namespace {

/// The line, cut to a window around the column, and a caret under that column.
std::string excerpt(const Place& place) {
  constexpr std::size_t reach = 80;
  const std::size_t caret = std::max<std::size_t>(place.column, 1);
  const std::size_t first = caret > reach ? caret - reach : 1;
  std::string line = first > 1 ? "..." : "";
  std::string pad(line.size(), ' ');
  std::size_t column = 0;
  for (const char byte : printable(place.text)) {
    const bool starts_character = (byte & 0xC0) != 0x80;
    column += starts_character ? 1 : 0;
    if (column > caret + reach) {
      line += "...";
      break;
    }
    if (column >= first) line += byte == '\t' || byte == '\n' ? ' ' : byte;
    if (starts_character && column >= first && column < caret) pad += ' ';
  }
  return place.column == 0 ? fmt::format("  {}\n", line) : fmt::format("  {}\n  {}^\n", line, pad);
}

}  // namespace

std::string to_text(const InputError& error) {
  const std::string where = error.place ? output::location(*error.place) : "";
  const std::string cause =
      printable(fmt::format("{}{}error: {}\n", where, where.empty() ? "" : ": ", error.what()));
  return error.place && !error.place->text.empty() ? cause + excerpt(*error.place) : cause;
}

}  // namespace sgdcert

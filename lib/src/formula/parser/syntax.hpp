#pragma once

#include <string_view>
#include <vector>
#include "formula/parser/source.hpp"

namespace sgdcert::parser {

/// A formula as it was typed, before its names are looked up. The comments list the parts.
struct Syntax {
  enum class Kind {
    number,
    name,
    quoted,
    call,         ///< name, arguments.
    negation,     ///< operand.
    power,        ///< base, exponent.
    product,      ///< Operands, with `times` or `over` between them.
    sum,          ///< Operands, with `plus` or `minus` between them.
    span,         ///< The ends of `a..b`.
    brackets,     ///< The ends of `[a, b]` or `(a, b)`.
    relation,     ///< Operands, with one of `less` to `in` between them.
    conjunction,  ///< Conditions.
    plus,
    minus,
    times,
    over,
    less,
    less_equal,
    equal,
    greater_equal,
    greater,
    in,
  };

  const Syntax& operator[](std::size_t position) const { return parts[position]; }
  /// Whether this is two operands with this relation between them.
  bool relates(Kind symbol) const {
    return kind == Kind::relation && parts.size() == 3 && parts[1].kind == symbol;
  }

  Kind kind = Kind::number;
  std::string_view text;  ///< Points into the source.
  std::vector<Syntax> parts;
};

/// Reads the longest formula at the start of `rest`, the unread end of the source, and moves `rest` past it.
Syntax match_formula(const Source& source, std::string_view& rest);

// Each of these gives the start of `text` that matches, which may be empty.
std::string_view leading_spaces(std::string_view text);
/// Spaces, comments and line ends.
std::string_view leading_gap(std::string_view text);
std::string_view leading_word(std::string_view text);
std::string_view leading_number(std::string_view text);
/// One character of valid UTF-8.
std::string_view leading_character(std::string_view text);

}  // namespace sgdcert::parser

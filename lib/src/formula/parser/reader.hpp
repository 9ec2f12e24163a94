#pragma once

#include <string>
#include <string_view>

#include "formula/parser/source.hpp"
#include "formula/parser/syntax.hpp"

namespace sgdcert::parser {

/// Moves through a source by words and formulas. It stays on one statement until `next_statement`.
class Reader {
 public:
  explicit Reader(const Source& source) : source_(source), rest_(source.text()) {}

  /// Skips empty lines and comments. False at the end of the source.
  bool next_statement();
  /// Fails unless the statement ends here.
  void end_statement();

  Syntax formula();
  /// Passes a word, in any letter case, or a symbol, if that comes next.
  bool take(std::string_view token);
  /// The same for a word that no statement starts with, which may therefore open the next line.
  bool take_clause(std::string_view token);
  /// Passes a comma between two items, and a line end after it. A decimal comma is not one.
  bool take_comma();

  /// What is unread, without leading spaces.
  std::string_view ahead() const;
  /// The text from the start of `part` to here, on one line and without comments.
  std::string text_since(std::string_view part) const;

 private:
  bool take_from(std::string_view text, std::string_view token);

  const Source& source_;
  std::string_view rest_;
};

/// Reads a source that is one formula and nothing else.
Syntax only_formula(const Source& source);

/// A formula is complete, and what follows cannot continue it.
[[noreturn]] void fail_after_formula(const Source& source, std::string_view rest);
/// `symbol` is the operator or bracket before, if there is one.
[[noreturn]] void fail_for_operand(const Source& source, std::string_view rest, std::string_view symbol);
[[noreturn]] void fail_for_bracket(const Source& source, std::string_view rest, std::string_view opener);

/// Whether a line ends, or a comment begins, at the start of `rest`.
bool at_line_end(std::string_view rest);
/// Whether `rest` starts with a comma that stands between two digits.
bool at_decimal_comma(const Source& source, std::string_view rest);
/// Whether `rest` starts with `for` or another word that may follow a formula.
bool at_clause(std::string_view rest);
/// A user's text in quotes, cut short if it is long.
std::string quote(std::string_view text);

}  // namespace sgdcert::parser

#include "formula/parser/reader.hpp"

#include "formula/parser/words.hpp"

namespace sgdcert::parser {

std::string_view Reader::ahead() const { return rest_.substr(leading_spaces(rest_).size()); }

bool Reader::next_statement() {
  rest_.remove_prefix(leading_gap(rest_).size());
  return !rest_.empty();
}

void Reader::end_statement() {
  const bool semicolon = take(";");
  if (at_line_end(ahead())) return;
  if (semicolon) source_.fail(ahead(), "each statement needs a line of its own");
  fail_after_formula(source_, ahead());
}

Syntax Reader::formula() {
  Syntax syntax = match_formula(source_, rest_);
  // Checked now, so that `2k < 3` is reported as a missing `*`, not as a missing relation.
  const std::string_view next = ahead();
  Reader after_comma = *this;
  if (!at_line_end(next) && !at_clause(next) && !next.starts_with(';') && !after_comma.take_comma()) {
    fail_after_formula(source_, next);
  }
  return syntax;
}

bool Reader::take_from(std::string_view text, std::string_view token) {
  const bool is_word = !leading_word(token).empty();
  if (is_word ? lower_case(leading_word(text)) != lower_case(token) : !text.starts_with(token)) return false;
  rest_ = text.substr(token.size());
  return true;
}

bool Reader::take(std::string_view token) { return take_from(ahead(), token); }

bool Reader::take_clause(std::string_view token) {
  return take_from(rest_.substr(leading_gap(rest_).size()), token);
}

bool Reader::take_comma() {
  if (at_decimal_comma(source_, rest_)) return false;
  if (!take(",")) return false;
  next_statement();
  return true;
}

std::string Reader::text_since(std::string_view part) const {
  std::string text;
  for (std::string_view left(part.data(), rest_.data()); !left.empty();) {
    const std::size_t gap = leading_gap(left).size();
    text += gap > 0 ? ' ' : left[0];
    left.remove_prefix(gap > 0 ? gap : 1);
  }
  return text;
}

Syntax only_formula(const Source& source) {
  Reader reader(source);
  reader.next_statement();
  Syntax syntax = reader.formula();
  if (reader.next_statement()) fail_after_formula(source, reader.ahead());
  return syntax;
}

}  // namespace sgdcert::parser

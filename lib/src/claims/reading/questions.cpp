// `show`, `prove` and `refute`.

#include <algorithm>

#include "claims/reading/context.hpp"
#include "formula/parser/syntax.hpp"

namespace sgdcert::reading {
namespace {

/// Passes `first`, `sup` or `limit`. If the user has defined that name, a name or number must follow.
bool take_question(Context& context, std::string_view word) {
  parser::Reader trial = context.reader;
  const bool is_defined = context.scope.find(parser::leading_word(trial.ahead())) != nullptr;
  if (!trial.take(word)) return false;
  const std::string_view next = trial.ahead();
  if (is_defined && parser::leading_word(next).empty() && parser::leading_number(next).empty()) return false;
  return context.reader.take(word);
}

Statement over_range(Context& context, Statement::Kind kind, const Syntax& body, const IndexRange& index) {
  const auto locals = bind_index(context, index.name, Formula::index());
  return {.kind = kind,
          .formula = kind == Statement::Kind::supremum ? context.translator.number(body, locals)
                                                       : context.translator.condition(body, locals),
          .range = index.range,
          .index_name = std::string(index.name)};
}

/// Adds, for each relation of a condition, whether it is `>` or `>=`.
void note_directions(const Syntax& condition, std::vector<bool>& falls) {
  const bool joined = condition.kind == Kind::conjunction;
  for (std::size_t i = joined ? 0 : 1; i < condition.parts.size(); i += joined ? 1 : 2) {
    const Kind kind = condition[i].kind;
    if (joined) {
      note_directions(condition[i], falls);
    } else {
      falls.insert(falls.end(), kind == Kind::in ? 2 : 1,
                   kind == Kind::greater || kind == Kind::greater_equal);
    }
  }
}

Statement read_first(Context& context) {
  const IndexRange index = read_range(context);
  if (!context.reader.take_clause("where")) {
    context.source.fail(context.reader.ahead(), "write 'show first k >= 0 where condition'");
  }
  context.reader.next_statement();
  return over_range(context, Statement::Kind::first, context.reader.formula(), index);
}

Statement read_supremum(Context& context) {
  const Syntax body = context.reader.formula();
  const auto index = read_for(context);
  if (!index) context.source.fail(context.reader.ahead(), "a supremum needs a range, such as 'for k >= 0'");
  return over_range(context, Statement::Kind::supremum, body, *index);
}

/// Reads `as n -> inf` or `for n >= 1`, if one comes next.
std::optional<std::string_view> read_limit_clause(Context& context) {
  parser::Reader& reader = context.reader;
  if (const auto index = read_for(context)) {
    if (index->range.last) context.source.fail(index->name, "the index of a limit has no last value");
    return index->name;
  }
  if (!reader.take("as")) return {};
  const std::string_view name = parser::leading_word(reader.ahead());
  if (name.empty() || !reader.take(name) || !(reader.take("->") || reader.take("→")) ||
      !(reader.take("inf") || reader.take("infinity") || reader.take("∞"))) {
    context.source.fail(reader.ahead(), "write 'as k -> inf'");
  }
  return name;
}

bool is_argument_of_definition(const Context& context, const Syntax& syntax, std::string_view name) {
  if (syntax.kind == Kind::call && context.scope.find(syntax[0].text) && syntax[1].text == name) return true;
  return std::ranges::any_of(
      syntax.parts, [&](const Syntax& part) { return is_argument_of_definition(context, part, name); });
}

/// A limit need not name its index. Only a name that looks like one is taken, so a slip stays an error.
std::string_view implied_index(const Context& context, const Syntax& body) {
  const std::vector<std::string_view> names = free_names(body);
  std::vector<std::string_view> unknown;
  std::ranges::copy_if(names, back_inserter(unknown),
                       [&](auto name) { return !context.translator.knows(name); });
  for (const std::string_view name : unknown) {
    if (context.index_names.contains(name)) return name;
  }
  if (!unknown.empty()) {
    const std::string_view name = unknown.front();
    const bool is_usual =
        name.size() == 1 && std::string_view("ijmntKNT").find(name) != std::string_view::npos;
    return is_usual || is_argument_of_definition(context, body, name) ? name : "";
  }
  for (const std::string_view name : names) {
    if (context.index_names.contains(name)) {
      context.source.fail(name, quote(name) + " is both a constant and an index; end the line in 'as " +
                                    std::string(name) + " -> inf' if the index is meant");
    }
  }
  return "";
}

Statement read_limit(Context& context) {
  const Syntax body = context.reader.formula();
  const auto named = read_limit_clause(context);
  const std::string_view index = named ? *named : implied_index(context, body);
  if (index.empty()) return {.kind = Statement::Kind::limit, .formula = context.translator.number(body)};
  return {.kind = Statement::Kind::limit,
          .formula = context.translator.number(body, bind_index(context, index, Formula::index())),
          .index_name = std::string(index)};
}

}  // namespace

Statement read_show(Context& context) {
  if (take_question(context, "first")) return read_first(context);
  if (take_question(context, "sup")) return read_supremum(context);
  if (take_question(context, "limit") || take_question(context, "lim")) return read_limit(context);
  const Syntax body = context.reader.formula();
  if (body.kind == Kind::relation) context.fail(body, "'show' takes a number; a condition follows 'prove'");
  if (const auto index = read_for(context)) {
    context.source.fail(index->name,
                        "'show' gives one value; for the largest over a range, write 'show sup'");
  }
  return {.kind = Statement::Kind::show, .formula = context.translator.number(body)};
}

Statement read_claim(Context& context) {
  const Syntax body = context.reader.formula();
  const auto index = read_for(context);
  Statement statement =
      index ? over_range(context, Statement::Kind::claim, body, *index)
            : Statement{.kind = Statement::Kind::claim, .formula = context.translator.condition(body)};
  note_directions(body, statement.turned_round);
  return statement;
}

}  // namespace sgdcert::reading

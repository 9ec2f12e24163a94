#include "sgdcert/formula/parse.hpp"

#include "formula/parser/reader.hpp"
#include "formula/parser/translator.hpp"
#include "sgdcert/formula/schedule.hpp"

namespace sgdcert {

Scope& Scope::define(const std::string& name, const Formula& value) { return define(name, {}, value); }

Scope& Scope::define(const std::string& name, std::vector<Formula> parameters, const Formula& body) {
  definitions_.insert_or_assign(name, Definition{std::move(parameters), body});
  return *this;
}

Scope& Scope::refuse(const std::string& name, std::string cause) {
  definitions_.insert_or_assign(
      name, Definition{.refusal = cause.empty() ? "'" + name + "' has no value" : std::move(cause)});
  return *this;
}

const Scope::Definition* Scope::find(std::string_view name) const {
  const auto found = definitions_.find(name);
  return found == definitions_.end() ? nullptr : &found->second;
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> names;
  names.reserve(definitions_.size());
  for (const auto& entry : definitions_) names.push_back(entry.first);
  return names;
}

Formula parse_formula(std::string_view text, const Scope& scope, const std::string& origin) {
  const parser::Source source(text, origin);
  return parser::Translator(source, scope).number(only_formula(source));
}

Formula parse_condition(std::string_view text, const Scope& scope, const std::string& origin) {
  const parser::Source source(text, origin);
  return parser::Translator(source, scope).condition(only_formula(source));
}

NamedInterval parse_named_interval(std::string_view text, const Scope& scope, const std::string& origin) {
  using Kind = parser::Syntax::Kind;
  const parser::Source source(text, origin);
  const parser::Syntax whole = only_formula(source);
  parser::Translator translator(source, scope);
  const auto named = [&](const parser::Syntax& name, const parser::Syntax& lo, const parser::Syntax& hi) {
    if (name.kind != Kind::name) source.fail(name.text, "expected a name, as in 'c in [0.01, 1]'");
    return NamedInterval{std::string(name.text), translator.number(lo), translator.number(hi)};
  };
  if (whole.relates(Kind::in) || whole.relates(Kind::equal)) {
    const parser::Syntax& ends = whole[2];
    const bool closed = ends.kind == Kind::brackets && ends.text.starts_with('[') && ends.text.ends_with(']');
    if ((closed || ends.kind == Kind::span) && ends.parts.size() == 2)
      return named(whole[0], ends[0], ends[1]);
  }
  if (whole.kind == Kind::relation && whole.parts.size() == 5 && whole[1].kind == Kind::less_equal &&
      whole[3].kind == Kind::less_equal) {
    return named(whole[2], whole[0], whole[4]);
  }
  source.fail(whole.text, "expected a name and a closed interval, as in 'c in [0.01, 1]'");
}

Schedule Schedule::parse(std::string_view text, Scope scope, const std::string& origin) {
  scope.define("k", Formula::index()).define("N", horizon());
  return {.text = std::string(text), .rate = parse_formula(text, scope, origin)};
}

Schedule Schedule::logged(std::string name, std::shared_ptr<const DecimalColumn> rates) {
  const Integer length(rates->size());
  const Formula rate = Formula::table(name, std::move(rates), Formula::index());
  return {std::move(name), rate, length};
}

Formula Schedule::horizon() {
  static const Formula steps = Formula::variable("N");
  return steps;
}

}  // namespace sgdcert

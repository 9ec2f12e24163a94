// `given`: the start and the step of a sequence, in either order.

#include <fmt/format.h>

#include <algorithm>

#include "claims/reading/context.hpp"

namespace sgdcert::reading {
namespace {

using Part = PartialSequence::Part;

bool calls(const Syntax& syntax, std::string_view name) {
  return (syntax.kind == Kind::call && syntax[0].text == name) ||
         std::ranges::any_of(syntax.parts, [&](const Syntax& part) { return calls(part, name); });
}

void require_given_form(const Context& context, const Syntax& whole) {
  if (whole.kind != Kind::relation || whole.parts.size() != 3 || whole[0].kind != Kind::call ||
      whole[0].parts.size() != 2) {
    context.fail(whole, "write a start, 'given u(0) = ...', or a step, 'given u(k+1) <= ...'");
  }
  if (!whole.relates(Kind::equal) && !whole.relates(Kind::less_equal)) {
    context.fail(whole[1], "a sequence is given by '=' or '<='");
  }
}

/// The name of the step's index, or nothing if this is a start. The index may hide a constant.
std::optional<std::string_view> step_index(const Context& context, const Syntax& whole) {
  const std::vector<std::string_view> names = free_names(whole[0][1]);
  const auto unknown =
      std::ranges::find_if(names, [&](auto name) { return !context.translator.knows(name); });
  if (unknown != names.end()) return *unknown;
  if (!calls(whole[2], whole[0][0].text)) return {};
  if (names.empty()) context.fail(whole[0], "a step needs an index with a name, as in u(k+1)");
  return names.front();
}

Part read_step(Context& context, const Syntax& whole, std::string_view index) {
  const Syntax& argument = whole[0][1];
  const Formula given_at = context.translator.number(argument, bind_index(context, index, Formula::index()));
  const Formula::Line* line = given_at.line();
  if (line == nullptr || line->slope != 1 || !line->intercept.is_integer()) {
    context.fail(argument, fmt::format("expected {0}+1 or {0} here", index));
  }
  // The user's index, when the step gives u(index() + 1).
  const Integer shift = 1 - line->intercept.numerator();
  Part step{whole.text, whole.relates(Kind::equal),
            context.translator.step(whole[2], bind_index(context, index, Formula::index() + shift),
                                    whole[0][0].text)};
  if (const auto clause = read_for(context)) {
    if (clause->name != index || clause->range.last) {
      context.source.fail(clause->name, fmt::format("a step holds for every {} from the start on", index));
    }
    step.index = clause->range.first - shift;
  }
  return step;
}

void define_sequence(Context& context, const std::string& name, const Part& start, const Part& step) {
  if (step.is_equation && !start.is_equation) {
    context.source.fail(
        start.text,
        "a step with '=' needs a start with '='; write '<=' in the step, or start from a free "
        "constant declared by 'any'");
  }
  if (step.index && *step.index > start.index.value()) {
    context.source.fail(step.text, "this step must hold from the index of the start on");
  }
  const Given given = step.is_equation    ? Given::equal
                      : start.is_equation ? Given::at_most
                                          : Given::at_most_at_start;
  const Sequence sequence(name, given, start.index.value(), start.formula, step.formula);
  context.sequences.push_back(sequence);
  const Formula index = Formula::variable("k");
  context.scope.define(name, {index}, sequence(index));
}

std::string what_is_missing(std::string_view name, const PartialSequence& sequence) {
  return sequence.start ? fmt::format("{} has no step; give one before it is used: given {}(k+1) <= ...",
                                      quote(name), name)
                        : fmt::format("{} has no start; give one before it is used: given {}(0) = ...",
                                      quote(name), name);
}

}  // namespace

void read_given(Context& context) {
  const Syntax whole = context.reader.formula();
  require_given_form(context, whole);
  const Syntax& name = whole[0][0];
  const auto index = step_index(context, whole);
  const bool has_part = context.partial_sequences.contains(name.text);
  if (!has_part) claim_name(context, name);
  PartialSequence& sequence = context.partial_sequences[name.text];
  std::optional<Part>& part = index ? sequence.step : sequence.start;
  if (part) {
    context.fail(whole,
                 fmt::format("{} already has a {} on line {}; a first-order recurrence has one start and "
                             "one step",
                             quote(name.text), index ? "step" : "start", context.source.line(part->text)));
  }
  part = index ? read_step(context, whole, *index)
               : Part{whole.text, whole.relates(Kind::equal), context.translator.number(whole[2]),
                      whole_number(context, whole[0][1])};
  if (!has_part) {
    context.scope.refuse(std::string(name.text), what_is_missing(name.text, sequence));
    return;
  }
  define_sequence(context, std::string(name.text), sequence.start.value(), sequence.step.value());
  context.partial_sequences.erase(name.text);
}

void require_whole_sequences(const Context& context) {
  for (const auto& [name, sequence] : context.partial_sequences) {
    context.source.fail(name, what_is_missing(name, sequence));
  }
}

}  // namespace sgdcert::reading

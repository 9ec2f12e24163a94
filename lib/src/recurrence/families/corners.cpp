// A member's value at an index lies between a low and a high value, and below the steps from any value before
// it. A formula that is monotone in a value is extreme at one of its two ends.
#include "recurrence/families/family_reads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "recurrence/queries/search.hpp"

namespace sgdcert {
namespace {

constexpr std::size_t most_cornered = 6;

/// A variable for each read.
struct NamedReads {
  explicit NamedReads(const Formula& formula) : reads(family_reads_in(formula)) {
    // Later indices first, so that a value is replaced before the one it steps from.
    std::ranges::stable_sort(reads, std::greater<>(), [](const Formula& read) {
      const Formula::Line* line = Read(read).index.line();
      return line ? line->intercept : 0;
    });
    for (const Formula& read : reads) {
      naming.emplace_back(read, values.emplace_back(Formula::variable(Read(read).sequence.name())));
    }
  }

  std::vector<Formula> reads;
  std::vector<Formula> values;
  std::vector<std::pair<Formula, Formula>> naming;
};

/// The most that an affine family's steps allow at a read, given the nearest of the reads before it.
std::optional<Formula> steps_to(const Read& read, const NamedReads& named) {
  constexpr int most_steps = 8;
  const Sequence& family = read.sequence;
  const auto step = affine_step(family);
  if (!step || !family.is_family() || reads_family(family.step())) return {};
  for (int gap = 1; gap <= most_steps; ++gap) {
    const auto before = std::ranges::find_if(named.reads, [&](const Formula& other) {
      return Read(other).sequence == family && read.index - Read(other).index == Formula(gap);
    });
    if (before == named.reads.end()) continue;
    const Formula from = Read(*before).index;
    Formula value = family.step_from(named.values[before - named.reads.begin()], from);
    for (int i = 1; i < gap; ++i)
      value = max(step->slope.at(from + i), 0) * value + step->intercept.at(from + i);
    // Up to the start there is no value before.
    return choose(from < family.first(), read.formula(), value);
  }
  return {};
}

Formula all_of(const std::vector<Formula>& conditions) {
  Formula all = conditions[0];
  for (std::size_t i = 1; i < conditions.size(); ++i) all = both(all, conditions[i]);
  return all;
}

Formula corners_of_relation(const Formula& relation, const FamilyReads* lasting, Corners& corners) {
  const NamedReads named(relation);
  std::vector<Formula> cases{relation.replace(named.naming)};
  for (std::size_t i = 0; i < named.reads.size(); ++i) {
    const Read read(named.reads[i]);
    const Formula& value = named.values[i];
    const auto [low, takes_low] =
        lasting ? lasting->lowest(read) : FamilyReads::End{lowest_reached(read), false};
    const auto [top, takes_top] = lasting ? lasting->highest(read) : FamilyReads::End{read.formula(), false};
    corners.is_taken = corners.is_taken && takes_low && takes_top;
    const Formula high = steps_to(read, named).value_or(top);
    const bool is_member = read.sequence.is_family() && high == top;
    const auto is_nonnegative = [&](const Formula& part) {
      return part == value ? is_member : is_evidently_nonnegative(part);
    };
    std::vector<Formula> next;
    for (const Formula& each : cases) {
      if (i < most_cornered && trend_in(slack_of(each), value, is_nonnegative) != Trend::unknown) {
        next.push_back(each.replace(value, high));
        next.push_back(each.replace(value, low));
        continue;
      }
      // Short pieces keep a value that is read twice from widening the slack much.
      const int pieces = cases.size() <= 2 ? 16 : 1;
      for (int piece = 0; piece < pieces; ++piece) {
        const Formula share = Interval::between(piece, piece + 1) / pieces;
        next.push_back(each.replace(value, low + share * (top - low)));
      }
      corners.is_sharp = false;
    }
    cases = std::move(next);
  }
  return all_of(cases);
}

/// A lower end need not read the sequence, and must still be undefined at an index that the sequence lacks.
FamilyReads::End where_defined(FamilyReads::End end, const Read& read) {
  const Formula::Line* line = read.index.line();
  const bool is_whole = line != nullptr && line->slope.is_integer() && line->intercept.is_integer();
  if (!is_whole) {
    end.value = end.value + 0 * read.formula();
  } else if (read.sequence.given() != Given::running_total) {
    end.value = choose(read.index < read.sequence.first(), read.formula(), end.value);
  }
  return end;
}

/// By the formula's shape, or else by the sign of its derivative for all members.
Trend trend_in_read(const Formula& formula, const NamedReads& named, std::size_t position, const Range& range,
                    Budget& budget) {
  std::vector<std::pair<Formula, Formula>> signs;
  std::vector<std::pair<Formula, Formula>> back;
  for (const auto& [read, value] : named.naming) {
    if (Read(read).sequence.is_family()) signs.emplace_back(value, abs(value));
    back.emplace_back(value, read);
  }
  const Formula& x = named.values[position];
  const Trend trend = trend_in(formula, x, [&](const Formula& part) {
    const bool varies =
        std::ranges::any_of(named.values, [&](const Formula& v) { return part.depends_on(v); });
    return varies ? is_evidently_nonnegative(part.replace(signs)) : shown_nonnegative(part, range, budget);
  });
  const auto slope = derivative(formula, x);
  if (trend != Trend::unknown || !slope) return trend;
  const auto is_shown = [&](const Formula& sign) {
    return succeeds([&] { return holds_for_all_members(sign.replace(back), range, budget); });
  };
  return is_shown(*slope >= 0) ? Trend::increasing : is_shown(*slope <= 0) ? Trend::decreasing : trend;
}

}  // namespace

Corners corners_of(const Formula& condition, const FamilyReads* lasting) {
  const auto reads = family_reads_in(condition);
  const auto is_nested = [](const Formula& read) { return reads_family(Read(read).sequence.step()); };
  Corners corners{.is_sharp = !reads_twice(reads) && std::ranges::none_of(reads, is_nested),
                  .is_taken = true};
  for (const Formula& relation : relations_of(condition)) {
    corners.parts.push_back(corners_of_relation(relation, lasting, corners));
  }
  corners.condition = all_of(corners.parts);
  return corners;
}

bool holds_for_all_members(const Formula& condition, const Range& range, Budget& budget) {
  if (is_empty(range) || (condition.op() == Op::less_equal && is_evidently_nonnegative(slack_of(condition))))
    return true;
  const FamilyReads checks_that_steps_increase(condition, range, budget);
  return holds_throughout(corners_of(condition).condition, range, budget);
}

FamilyReads::End highest_value(const Formula& formula, const Range& range, const FamilyReads& families,
                               Budget& budget) {
  const NamedReads named(formula);
  const Formula general = formula.replace(named.naming);
  FamilyReads::End result{general, true};
  std::size_t two_sided = 0;
  for (std::size_t i = 0; i < named.reads.size(); ++i) {
    const Read read(named.reads[i]);
    // The trend holds whatever the other values are, so it also holds for the largest over them.
    const Trend trend = trend_in_read(general, named, i, range, budget);
    if (trend == Trend::unknown || (trend == Trend::monotone && ++two_sided > most_cornered)) {
      throw Undecided(
          fmt::format("the formula was not shown to rise or to fall with {}, which is given by an "
                      "inequality; give it with =",
                      read.sequence.name()));
    }
    const auto at = [&, formula = result.value](const FamilyReads::End& end) {
      result.is_taken = result.is_taken && end.is_taken;
      return formula.replace(named.values[i], end.value);
    };
    result.value = trend == Trend::increasing   ? at(families.highest(read))
                   : trend == Trend::decreasing ? at(where_defined(families.lowest(read), read))
                                                : max(at(families.highest(read)), at(families.lowest(read)));
  }
  return result;
}

}  // namespace sgdcert

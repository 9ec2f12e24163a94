#include "recurrence/families/family_reads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "recurrence/engine/engine.hpp"
#include "recurrence/engine/span.hpp"

namespace sgdcert {

FamilyReads::FamilyReads(const Formula& formula, const Range& range, Budget& budget)
    : budget_(budget), horizons_(budget), reads_(family_reads_in(formula)) {
  horizons_.add(formula, range);
  for (const Sequence& sequence : horizons_.sequences()) {
    if (!reads_family(sequence.step())) continue;
    is_nested_ = true;
    if (!is_empty(horizons_.steps(sequence))) require_increasing(sequence);
  }
}

void FamilyReads::require_increasing(const Sequence& sequence) const {
  std::vector<Formula> inputs = family_reads_in(sequence.step());
  inputs.push_back(sequence.state());
  const Formula x = Formula::variable("x");
  for (const Formula& input : inputs) {
    const auto form = affine_form(sequence.step().replace(input, x), x);
    const bool is_affine = form && !reads_family(form->slope) && !form->slope.depends_on(sequence.state());
    if (is_affine && shown_nonnegative(form->slope, horizons_.steps(sequence), budget_)) continue;
    throw Undecided(
        fmt::format("{} reads a sequence given by an inequality, and its step was not shown to be affine and "
                    "increasing in {}",
                    sequence.name(), input.text()));
  }
}

void FamilyReads::require_members() const {
  for (const Sequence& family : horizons_.sequences()) {
    if (!family.is_family()) continue;
    if (const auto end = first_unreachable(family, horizons_.last(family), budget_)) {
      throw InputError(
          fmt::format("no non-negative sequence obeys what is given for {0}: {0}({1}) would be negative",
                      family.name(), end->get_str()));
    }
  }
  if (is_nested_ && !largest_values_are_members()) {
    throw Undecided(
        "a sequence reads another that is given by an inequality whose factor was not shown to be "
        "non-negative");
  }
}

bool FamilyReads::largest_values_are_members() const {
  return std::ranges::all_of(horizons_.sequences(), [&](const Sequence& each) {
    return !each.is_family() || largest_is_member(each, horizons_.last(each), budget_);
  });
}

bool FamilyReads::all_values_go_on(const Formula& formula, const Integer& k) const {
  return std::ranges::all_of(family_reads_in(formula), [&](const Formula& part) {
    const auto [sequence, index] = Read(part);
    const bool rises = index.line() != nullptr && index.line()->slope >= 0;
    const Integer from = rises ? floor(value_at(*index.line(), k)) : first_index_of(sequence);
    return !sequence.is_family() ||
           keeps_sign(sequence, steps_between(from, horizons_.last(sequence)), budget_);
  });
}

const LastingValues* FamilyReads::lasting(const Read& read) const {
  const LastIndex& last = horizons_.last(read.sequence);
  if (is_nested_ || (last && read.index == Formula(*last))) return nullptr;
  return &lasting_.try_emplace(read.sequence, read.sequence, last, budget_).first->second;
}

FamilyReads::End FamilyReads::highest(const Read& read) const {
  const LastingValues* values = lasting(read);
  return values ? End{values->highest(read.index), values->takes_highest()} : End{read.formula(), true};
}

FamilyReads::End FamilyReads::lowest(const Read& read) const {
  const LastingValues* values = lasting(read);
  return values ? End{values->lowest(read.index), values->takes_lowest()}
                : End{lowest_reached(read), !is_nested_};
}

bool FamilyReads::has_dead_ends() const {
  return std::ranges::any_of(reads_, [&](const Formula& read) {
    const LastingValues* values = lasting(Read(read));
    return values != nullptr && values->has_dead_ends();
  });
}

}  // namespace sgdcert

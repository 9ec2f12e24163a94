#include "recurrence/families/linked_lines.hpp"

#include <algorithm>

#include "recurrence/engine/engine.hpp"
#include "recurrence/queries/search.hpp"

namespace sgdcert {
namespace {

/// Tries values for the reads in turn, from the earliest on, each as a real member would take it.
class InstanceSearch {
 public:
  InstanceSearch(const Formula& condition, const FamilyReads& families, Budget& budget)
      : condition_(condition), reads_(family_reads_in(condition)), families_(families), budget_(budget) {
    Ladder ladder(double_bits, budget);
    for (const Formula& read : reads_) {
      indices_[read] = PointAlgebra<BigFloat>(ladder.rung(0).engine()).integer(Read(read).index);
    }
    // A read before the start, or past the last index, can only be in a branch that is not taken.
    std::erase_if(reads_, [&](const Formula& read) {
      const Range steps = families.horizons().steps(Read(read).sequence);
      return indices_[read] < steps.first || (steps.last && indices_[read] > *steps.last + 1);
    });
    std::ranges::stable_sort(reads_, std::less<>(), [&](const Formula& read) { return indices_[read]; });
  }

  /// `members` holds, for each family, those that agree with the values chosen so far.
  std::optional<Formula> from(std::size_t position, std::unordered_map<Sequence, Sequence> members) {
    if (position == reads_.size()) return try_chosen(members);
    const Formula& read = reads_[position];
    const Sequence family = Read(read).sequence;
    const Sequence member = members.try_emplace(family, family).first->second;
    const Integer& k = indices_[read];
    if (member != family && !goes_on(member, k)) return {};
    for (const Formula& value : candidates(member, k)) {
      chosen_.resize(position);
      chosen_.emplace_back(read, value);
      members.insert_or_assign(family, Sequence(member.name(), Given::at_most, k, value, member.step()));
      if (auto instance = from(position + 1, members)) return instance;
    }
    return {};
  }

 private:
  std::vector<Formula> candidates(const Sequence& member, const Integer& k) const {
    if (member.given() == Given::at_most && k == first_index_of(member)) return {member.start()};
    const Formula largest = member(k);
    std::vector<Formula> values{largest, 0};
    if (reads_.size() > 2) return values;
    // Under a negative factor, this is the largest value from which a member can go on.
    if (const auto step = affine_form(member.step().at(k), member.state())) {
      values.push_back(
          choose(step->slope < 0, max(0, min(largest, -step->intercept / step->slope)), largest / 8));
    }
    for (const int quarters : {2, 1, 3}) values.push_back(largest * Rational(quarters, 4));
    return values;
  }

  bool goes_on(const Sequence& member, const LastIndex& last) {
    return succeeds([&] { return !first_unreachable(member, last, budget_); });
  }

  std::optional<Formula> try_chosen(const std::unordered_map<Sequence, Sequence>& members) {
    const Formula instance = condition_.replace(chosen_);
    if (!succeeds([&] { return !holds_throughout(instance, {0, 0}, budget_); })) return {};
    const auto is_real = [&](const auto& entry) {
      return goes_on(entry.second, families_.horizons().last(entry.first));
    };
    return std::ranges::all_of(members, is_real) ? std::optional(instance) : std::nullopt;
  }

  Formula condition_;
  std::vector<Formula> reads_;
  std::unordered_map<Formula, Integer> indices_;
  std::vector<std::pair<Formula, Formula>> chosen_;
  const FamilyReads& families_;
  Budget& budget_;
};

}  // namespace

std::optional<Formula> failing_instance(const Formula& condition, const Integer& k,
                                        const FamilyReads& families, LinkedLines& links, Budget& budget) {
  constexpr std::size_t most_reads = 6;
  const Formula at_k = condition.at(k);
  if (!families.is_nested() && family_reads_in(at_k).size() <= most_reads && links.allow_any_members()) {
    return InstanceSearch(at_k, families, budget).from(0, {});
  }
  const bool fails = links.allow_largest_members() && !holds_throughout(at_k, {0, 0}, budget);
  return fails ? std::optional(at_k) : std::nullopt;
}

}  // namespace sgdcert

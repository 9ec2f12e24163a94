#include "recurrence/families/horizons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "formula/calculus.hpp"
#include "recurrence/engine/engine.hpp"
#include "recurrence/queries/search.hpp"

namespace sgdcert {
namespace {

/// A read's index where its branch is taken, and its sequence's first index elsewhere.
class IndexWhenRead {
 public:
  explicit IndexWhenRead(const Formula& read) : read_(read) {}

  /// Empty if the formula does not hold the read.
  std::optional<Formula> operator()(const Formula& f) {
    if (f == read_) return Read(read_).index;
    if (!f.contains(Op::read) || f.op() == Op::recurrence) return {};
    if (const auto known = done_.find(f); known != done_.end()) return known->second;
    const bool branches =
        f.op() == Op::choose && !f[0].contains(Op::read) && f[0].variables() == std::vector{Formula::index()};
    std::optional<Formula> latest;
    for (std::size_t i = 0; i < f.operands().size(); ++i) {
      std::optional<Formula> index = (*this)(f[i]);
      if (!index) continue;
      const Formula unread = Read(read_).sequence.first();
      if (branches) index = choose(f[0], i == 1 ? *index : unread, i == 1 ? unread : *index);
      latest = latest && !(*latest == *index) ? max(*latest, *index) : *index;
    }
    return done_[f] = latest;
  }

 private:
  Formula read_;
  std::unordered_map<Formula, std::optional<Formula>> done_;
};

LastIndex largest_index(const Formula& formula, const Formula& read, const Range& range, Budget& budget) {
  const Formula index =
      formula.contains(Op::choose) ? IndexWhenRead(read)(formula).value() : Read(read).index;
  if (const Formula::Line* line = index.line()) {
    if (line->slope > 0 && !range.last) return {};
    return floor(value_at(*line, line->slope > 0 ? *range.last : range.first));
  }
  Ladder ladder(double_bits, budget);
  const Interval largest =
      range.last || index.is_constant()
          ? largest_on(index, {range.first, range.last.value_or(range.first)}, 30, ladder)
          : supremum_from(index, range.first, 12, ladder);
  if (!largest.is_finite()) return {};
  return floor(to_rational(largest.hi()));
}

}  // namespace

bool reads_family(const Formula& formula) {
  return formula.contains(Op::recurrence) &&
         std::ranges::any_of(System::read_by(formula).sequences(), &Sequence::is_family);
}

std::vector<Formula> family_reads_in(const Formula& formula) {
  return parts_of(formula, [](const Formula& part) { return part.op() == Op::read && reads_family(part); });
}

bool reads_twice(const std::vector<Formula>& reads) {
  std::unordered_set<Sequence> seen;
  return !std::ranges::all_of(reads,
                              [&](const Formula& read) { return seen.insert(Read(read).sequence).second; });
}

LastIndex last_index_read(const Formula& formula, const Range& range, Budget& budget) {
  LastIndex latest = Integer(std::numeric_limits<long>::min());
  const auto reads_given = [](const Formula& part) {
    return part.op() >= Op::sum &&
           std::ranges::any_of(System::read_by(part).sequences(),
                               [](const Sequence& each) { return each.given() != Given::running_total; });
  };
  for (const Formula& read : parts_of(formula, reads_given)) {
    // A sum with two moving ends is taken to read for ever, which can only ask more of a counter-example.
    if (read.op() != Op::read) return {};
    const Sequence sequence = Read(read).sequence;
    LastIndex last = largest_index(formula, read, range, budget);
    if (sequence.given() == Given::running_total) {
      const Range steps = steps_between(first_index_of(sequence), last);
      if (is_empty(steps)) continue;
      last = last_index_read(sequence.step(), steps, budget);
    }
    latest = later_of(latest, last);
  }
  return latest;
}

void Horizons::add(const Formula& formula, const Range& range) {
  const auto is_opaque = [](const Formula& part) { return part.op() >= Op::sum && reads_family(part); };
  for (const Formula& part : parts_of(formula, is_opaque)) {
    const auto is_plain = [](const Read& read) {
      return !reads_family(read.index) && !reads_family(read.sequence.first()) &&
             !reads_family(read.sequence.start());
    };
    if (part.op() != Op::read || !is_plain(Read(part))) {
      throw Undecided(fmt::format(
          "{} uses a sequence given by an inequality in an index, a start or a sum with two moving ends",
          part.text()));
    }
    add(Read(part).sequence, largest_index(formula, part, range, *budget_));
  }
}

void Horizons::add(const Sequence& sequence, const LastIndex& last) {
  const auto [entry, is_new] = last_.try_emplace(sequence, last);
  if (is_new) order_.push_back(sequence);
  if (!is_new && later_of(entry->second, last) == entry->second) return;
  entry->second = last;
  if (!is_empty(steps(sequence))) add(sequence.step(), steps(sequence));
}

Range Horizons::steps(const Sequence& sequence) const {
  return steps_between(first_index_of(sequence), last(sequence));
}

}  // namespace sgdcert

#include "recurrence/queries/search.hpp"

#include <fmt/format.h>

#include "recurrence/symbolic/laws.hpp"
#include "recurrence/tail/tail.hpp"
#include "sgdcert/numeric/decimal.hpp"

namespace sgdcert {
namespace {

/// Branch and bound at one precision, the span with the highest bound first.
class PeakSearch {
 public:
  PeakSearch(Formula formula, int digits, Probe& probe)
      : formula_(std::move(formula)), digits_(digits), probe_(probe) {}

  /// The supremum is at least this value.
  void note_attained(const Interval& value) { attained_ = std::max(attained_, value.lo()); }

  /// In pieces that double, so that sequences are first advanced in order.
  void cover(const Span& span) {
    for (Integer first = span.first; first <= span.last;) {
      const Integer length = first < 0 ? Integer(-first / 2 + 64) : std::max<Integer>(first, 64);
      const Span piece{first, std::min<Integer>(span.last, first + length)};
      add(piece);
      first = piece.last + 1;
    }
  }

  Interval refine() {
    while (!open_.empty() && open_.rbegin()->first > settled_ && !enclosure().has_digits(digits_)) {
      const Span span = open_.extract(std::prev(open_.end())).mapped();
      const Integer middle = span.first + span.count() / 2;
      add({span.first, middle - 1});
      add({middle, span.last});
    }
    return enclosure();
  }

 private:
  Interval enclosure() const {
    return Interval::between(
        attained_, std::max({attained_, settled_, open_.empty() ? settled_ : open_.rbegin()->first}));
  }

  void settle(const Interval& value) {
    if (!value.is_finite()) throw NeedsPrecision();
    note_attained(value);
    settled_ = std::max(settled_, value.hi());
  }

  void add(const Span& span) {
    Budget& budget = probe_.engine().budget();
    if (span.count() <= 16) {
      for (Integer k = span.first; k <= span.last; ++k) settle(probe_.at(formula_, k));
      return budget.spend_stepping(16 * probe_.point_work());
    }
    if (probe_.engine().in_doubles() && span.count() <= Column::capacity) return add_column(span);
    const SpanBound bound = probe_.bound(formula_, span);
    budget.spend(probe_.span_work());
    if (bound.range.hi() <= attained_) return;
    if (bound.is_noisy) return settle(bound.range);
    note_attained(probe_.at(formula_, span.first));
    note_attained(bound.range);
    open_.emplace(bound.range.hi(), span);
  }

  void add_column(const Span& span) {
    const Column column = probe_.repaired_column(formula_, span);
    probe_.engine().budget().spend_stepping((probe_.element_work() + 10) *
                                            static_cast<double>(column.size()));
    double lo = -rounding::infinity;
    double hi = lo;
    for (std::size_t i = 0; i < column.size(); ++i) {
      lo = std::max(lo, rounding::add_down(column.centres()[i], -column.radii()[i]));
      hi = std::max(hi, rounding::add_up(column.centres()[i], column.radii()[i]));
    }
    settle(Interval(DoubleInterval::between(lo, hi)));
  }

  Formula formula_;
  int digits_;
  Probe& probe_;
  BigFloat attained_{-rounding::infinity};
  /// The highest bound on the indices that are not split any further.
  BigFloat settled_{-rounding::infinity};
  std::multimap<BigFloat, Span> open_;
};

/// Runs a search on ever higher rungs until it gives the digits.
template <class Attempt>
Interval with_rising_precision(const Formula& formula, int digits, Ladder& ladder, Attempt attempt) {
  Interval best = Interval::undefined();
  for (std::size_t level = 0;; ++level) {
    const bool is_last = level == 3 || (level > 0 && formula.contains(Op::enclosed));
    try {
      const WorkingPrecision precision(ladder.rung(level).engine().interval_bits());
      attempt(ladder.rung(level), best);
    } catch (const NeedsPrecision&) {
      if (is_last && !best.is_finite()) throw;
    } catch (const OutOfBudget&) {
      if (best.is_finite()) return best;
      throw;
    }
    if (is_last || best.has_digits(digits)) return best;
  }
}

/// A bound on the formula beyond the threshold, which may be infinite. Tells the search of a limit that it
/// finds.
Interval tail_bound(const Formula& formula, Tail& tail, PeakSearch& peaks) {
  const Expansion expansion = tail.expand(formula);
  const int trend = expansion.empty() ? -1 : tail.expansions().trend(expansion[0].scale);
  if (trend > 0 && expansion[0].coefficient().is_positive()) return Interval::infinity();
  Interval range = tail.expansions().range(expansion);
  if (trend <= 0 && range.is_finite())
    peaks.note_attained(trend < 0 ? Interval() : expansion[0].coefficient());
  return range;
}

/// Whether the largest value so far bounds the tail, by induction.
bool is_never_exceeded(const Formula& formula, const Interval& so_far, Tail& tail) {
  const auto bound = as_number(Interval::exactly(so_far.hi()));
  return bound && tail.carries_on(formula <= *bound);
}

}  // namespace

Interval largest_on(const Formula& formula, const Span& span, int digits, Ladder& ladder) {
  return with_rising_precision(formula, digits, ladder, [&](Probe& probe, Interval& best) {
    PeakSearch peaks(formula, digits, probe);
    peaks.note_attained(probe.at(formula, span.last));
    peaks.cover(span);
    best = peaks.refine();
    if (!best.is_finite()) throw NeedsPrecision();
  });
}

Interval supremum_from(const Formula& formula, const Integer& first, int digits, Ladder& ladder) {
  const Budget::OpenEnded open_ended(ladder.budget());
  std::string obstacle = "no bound on the tail was found";
  const auto attempt = [&](Probe& probe, Interval& best) {
    PeakSearch peaks(formula, digits + 1, probe);
    Integer covered = first;
    std::size_t round = 0;
    for (const Integer& threshold : tail_thresholds(first)) {
      peaks.cover({std::exchange(covered, threshold + 1), threshold});
      peaks.note_attained(probe.at(formula, threshold));
      Tail tail(threshold, tail_order(round++), probe);
      Interval beyond = Interval::whole();
      try {
        beyond = tail_bound(formula, tail, peaks);
      } catch (const NotShown& error) {
        obstacle = error.what();
      }
      const Interval so_far = peaks.refine();
      if (!so_far.is_finite()) throw NeedsPrecision();
      if (beyond.is_point() && !beyond.is_finite()) return void(best = beyond);
      const bool is_closed = beyond.hi() <= so_far.hi() || is_never_exceeded(formula, so_far, tail);
      const Interval whole = Interval::between(so_far.lo(), is_closed ? so_far.hi() : beyond.hi());
      if (whole.is_finite()) best = intersect(best, whole);
      // Once the tail matters less than the noise, only more bits can help.
      if (best.has_digits(digits) ||
          (whole.is_finite() && whole.width() <= BigFloat(4) * so_far.width() &&
           !so_far.has_digits(digits + 1)) ||
          is_closed)
        return;
    }
    if (!best.is_finite()) throw Undecided(obstacle);
  };
  try {
    return with_rising_precision(formula, digits, ladder, attempt);
  } catch (const OutOfBudget& error) {
    throw Undecided(fmt::format("{}; {}", obstacle, error.what()));
  }
}

}  // namespace sgdcert

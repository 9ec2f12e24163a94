// A `bound.*` output: the least of its guarantees whose hypotheses hold.

#include <algorithm>

#include "analysis/plan/quantity.hpp"
#include "lemmas/hypotheses.hpp"
#include "numeric/real.hpp"
#include "sgdcert/recurrence/sampler.hpp"

namespace sgdcert::analysis {
namespace {

Interval enclosure_over(const Formula& formula, const Integer& first, const Integer& last,
                        const Options& options) {
  return Sampler(formula, 53, options).over(first, last);
}

/// A quotient's divisor is positive wherever the theorem applies, so its upper end is enough.
Interval lower_enclosure(const Formula& bound, const Integer& first, const Integer& last,
                         const Options& options) {
  if (bound.op() != Op::divide) return enclosure_over(bound, first, last, options);
  const Interval divisor = enclosure_over(bound[1], first, last, options);
  return divisor.is_finite()
             ? enclosure_over(bound[0], first, last, options) / Interval::exactly(divisor.hi())
             : Interval();
}

/// Whether a hypothesis fails within these steps, and so in every longer run.
bool cannot_apply(const Guarantee& guarantee, const Integer& steps, const Options& options) {
  return std::ranges::any_of(guarantee.hypotheses, [&](const Hypothesis& hypothesis) {
    if (hypothesis.on != Hypothesis::On::each_rate || steps == 0) return false;
    try {
      return decide(hypothesis.condition, Range{0, steps - 1}, with_effort(options, 1e-3)).verdict ==
             Verdict::refuted;
    } catch (const InputError&) {
      return false;
    }
  });
}

/// At least the sum of the rates from `first` to before `last`, plus the last positive rate again.
Interval rates_from(const Formula& rate, const Integer& first, const Integer& last, const Options& options) {
  Sampler rates(rate, 53, options);
  const Interval later = abs(rates.over(first - 1, last - 1));
  const Interval repeated = rates.at(first - 1).is_positive() ? later : abs(rates.over(0, last - 1));
  return Interval::exactly((repeated + later * Rational(Integer(last - first))).hi());
}

/// The sum over the first steps of rate^2 / (the later ones among them + rest).
Interval first_terms(const Formula& rate, const Integer& steps, const Interval& rest,
                     const Options& options) {
  if (steps > 10'000'000) return {};
  std::vector<double> centres(steps.get_ui());
  std::vector<double> radii(centres.size());
  Sampler(rate, 53, options).fill(0, centres, radii);
  DoubleInterval later(rest);
  DoubleInterval total;
  for (std::size_t k = centres.size(); k-- > 0;) {
    const DoubleInterval step = abs(DoubleInterval::ball(centres[k], radii[k]));
    total += square(step) / later;
    later += step;
  }
  return Interval(total);
}

class BoundQuantity : public Quantity {
 public:
  BoundQuantity(const Constants& constants, std::string name)
      : constants_(constants), name_(std::move(name)) {
    const Setting setting = setting_of(constants, {Schedule::parse("1"), 1, Integer(1) << 62});
    const std::vector<const Theorem*> behind = theorems_behind(name_, setting);
    is_best_ = behind.size() > 1;
    for (const Theorem* theorem : behind) {
      if (!theorem->needs_steps) continue;
      if (constants.G && constants.distance0) last_iterate_ = theorem;
      if (!last_iterate_ && !is_best_) theorem->apply(setting, {});
    }
  }

  bool needs_steps() const override { return last_iterate_ != nullptr; }

  Finding at(const Run& run, const Options& options) const override {
    const Setting setting = setting_of(constants_, run);
    std::optional<Finding> best;
    std::optional<Interval> least;
    std::string refusal;
    for (const Guarantee& guarantee : guarantees(name_, setting, options)) {
      try {
        Finding value = evaluate(guarantee, run.steps, options);
        if (!value.value) throw Undecided(value.reason);
        value.assumed.clear();
        record(value, guarantee.assumed, setting.certified);
        const bool is_close = least && least->overlaps(*value.value);
        least = least ? min(*least, *value.value) : *value.value;
        if (!best || value.value->hi() < best->value.value().hi()) best = std::move(value);
        if (is_close) best->exact.reset();
      } catch (const NotApplicable& cause) {
        refusal = cause.what();
      }
    }
    if (!best || !least) throw NotApplicable(refusal);
    best->value = least;
    best->statement = name_;
    best->is_upper_bound = true;
    return *best;
  }

  std::vector<Formula> formulas_at(const Run& run, const Options& options) const override {
    std::vector<Formula> values;
    for (const Guarantee& guarantee : guarantees(name_, setting_of(constants_, run), options)) {
      if (applies(guarantee, run.steps, options)) values.push_back(guarantee.bound.at(run.steps));
    }
    return values;
  }

  BigFloat lower_bound(const Run& run, const Integer& last, const BigFloat& enough,
                       const Options& options) const override {
    const Formula steps = somewhere_in(run.steps, last);
    Setting setting =
        setting_of(constants_, with_rate(run, run.schedule.rate.replace(Schedule::horizon(), steps)));
    BigFloat least = Interval::infinity().hi();
    if (needs_steps()) least = last_iterate_bound(setting, steps, last, options);
    for (const Guarantee& guarantee : for_any_steps(setting, options)) {
      const BigFloat lower =
          lower_end([&] { return lower_enclosure(guarantee.bound, run.steps, last, options); });
      if (lower > enough || !cannot_apply(guarantee, run.steps, options)) least = std::min(least, lower);
    }
    return least;
  }

  /// At a constant rate, each further step adds a term to the last-iterate bound's noise.
  BigFloat lower_bound_onward(const Run& run, const Options& options) const override {
    if (!needs_steps() || !run.schedule.rate.is_constant()) return {};
    Setting setting = setting_of(constants_, run);
    if (!for_any_steps(setting, options).empty()) return {};
    setting.constants.at("distance0") = 0;
    return lower_end([&] {
      return enclosure_over(guarantees(name_, setting, options).front().bound, run.steps, run.steps, options);
    });
  }

  std::optional<Interval> floor(const Run& run, const Options& options) const override {
    if (needs_steps()) {
      // That noise is a multiple of the harmonic series.
      const bool has_noise = lower_bound_onward(with_steps(run, 1), options) > 0;
      return has_noise ? std::optional(Interval::infinity()) : std::nullopt;
    }
    std::optional<Interval> least;
    for (const Guarantee& guarantee : for_any_steps(setting_of(constants_, run), options)) {
      if (!applies(guarantee, {}, options)) continue;
      const std::optional<Interval> value = limit(guarantee.bound, options).value;
      if (!value) return {};
      if (!least || value->hi() < least->lo()) {
        least = value;
      } else if (value->is_finite()) {
        least = min(*least, *value);
      }
    }
    return least;
  }

  double cost(const Run& run, std::size_t /*stops*/) const override {
    const double steps = run.steps.get_d();
    const double by_jumps = 1e5 * static_cast<double>(bit_length(run.steps));
    const double recurrence = run.schedule.length ? 5 * steps : std::min(5 * steps, by_jumps);
    return (is_best_ ? 4 : 1) * (3e5 + recurrence) + (needs_steps() ? 5e5 + 40 * steps : 0);
  }

 private:
  std::vector<Guarantee> for_any_steps(Setting setting, const Options& options) const {
    setting.steps.reset();
    try {
      return guarantees(name_, setting, options);
    } catch (const NotApplicable&) {
      return {};
    }
  }

  /// That bound is d0 / (2 S_1) plus G^2 / 2 times positive terms, each of which reads only later rates. So
  /// the last n steps of a longer run, as a run with d0 = 0, give some of those terms. So do its first n
  /// steps.
  BigFloat last_iterate_bound(const Setting& setting, const Formula& steps, const Integer& last,
                              const Options& options) const {
    const Integer& first = setting.steps.value();
    const auto value_of = [&](const Setting& some) {
      const Formula bound = last_iterate_->apply(some, options).bound;
      return enclosure_over(bound, first, first, options);
    };
    BigFloat lower = first == last ? lower_end([&] { return value_of(setting); }) : BigFloat();
    if (lower == 0 && first > 0) {
      lower = lower_end([&] {
        const Interval rest = rates_from(setting.rate, first, last, options);
        const Interval total = enclosure_over(sum(0, Integer(first - 1), setting.rate), 0, 0, options) + rest;
        Setting ending = setting;
        ending.rate = setting.rate.at(Formula::index() + (steps - first));
        ending.constants.at("distance0") = 0;
        const BigFloat late = lower_end([&] { return value_of(ending); });
        const BigFloat early = lower_end([&] {
          return square(constants_.G.value().value) / 2 * first_terms(setting.rate, first, rest, options);
        });
        return constants_.distance0.value().value / (2 * Interval::exactly(total.hi())) +
               Interval::exactly(std::max(early, late));
      });
    }
    const Formula factor =
        lemmas::conversion(last_iterate_->measure, measure_of(name_).value(), setting).value();
    return isfinite(lower) ? (Interval::exactly(lower) * enclose(factor)).lo() : lower;
  }

  const Constants& constants_;
  std::string name_;
  bool is_best_ = false;
  /// The theorem that needs the number of steps. The lower bounds here rest on the form of the last
  /// iterate's.
  const Theorem* last_iterate_ = nullptr;
};

}  // namespace

bool applies(const Guarantee& guarantee, const std::optional<Integer>& steps, const Options& options) {
  try {
    HypothesisChecker(steps, options).require(guarantee.hypotheses);
    return true;
  } catch (const NotApplicable&) {
    return false;
  }
}

std::unique_ptr<Quantity> bound_quantity(const Constants& constants, const std::string& name) {
  try {
    return std::make_unique<BoundQuantity>(constants, name);
  } catch (const NotApplicable& cause) {
    throw InputError(name + " is not applicable: " + cause.what());
  }
}

}  // namespace sgdcert::analysis

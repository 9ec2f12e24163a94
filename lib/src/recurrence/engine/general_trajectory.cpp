// Plain interval stepping, for any step formula. It is also the reference for the faster paths.

#include "formula/calculus.hpp"
#include "recurrence/engine/engine.hpp"
#include "recurrence/engine/point_algebra.hpp"
#include "recurrence/engine/trajectory.hpp"

namespace sgdcert {
namespace {

template <class F>
class GeneralTrajectory final : public Trajectory {
  using Range = BasicInterval<F>;

 public:
  GeneralTrajectory(const Sequence& recurrence, Engine& engine)
      : Trajectory(recurrence, engine),
        given_(recurrence.given()),
        is_affine_(affine_step(recurrence)),
        is_autonomous_(!recurrence.step().depends_on(Formula::index())),
        evaluator_(engine),
        step_(evaluator_.add(recurrence.step())) {
    if (const auto slope = derivative(recurrence.step(), recurrence.state()); slope && !is_affine_)
      slope_ = evaluator_.add(*slope);
  }

  Column column(const Span& span) override {
    Column column(span.count().get_ui());
    Position position{span.first, at(span.first)};
    Range value(position.value);
    for (std::size_t i = 0;; ++i, ++position.index) {
      column.set(i, DoubleInterval(value));
      if (i + 1 == column.size()) break;
      value = next(position.index, value);
    }
    engine().budget().spend_stepping(work() * static_cast<double>(column.size()));
    remember({position.index, Interval(value)});
    column.tidy();
    return column;
  }

 private:
  double work() const {
    return (is_affine_ ? 1 : 1.5) * engine().operation_work() * evaluator_.weight(engine().function_weight());
  }

  void advance(Position& position, const Integer& target) override {
    const Integer remaining = target - position.index;
    engine().budget().require_stepping(work() * Rational(remaining).estimate());
    const long count = is_descending() ? 1 : std::min<Integer>(remaining, 256).get_si();
    charge(work() * static_cast<double>(count), count, remaining);
    Range value(position.value);
    for (long i = 0; i < count && value.is_finite(); ++i, ++position.index)
      value = next(position.index, value);
    position.value = Interval(value);
  }

  Range next(const Integer& k, const Range& u) {
    const bool maximises = given_ == Given::at_most_at_start || (given_ == Given::at_most && k != first());
    if (!u.is_finite()) return Range::undefined();
    evaluator_.move(k);
    return maximises ? largest_next(k, max(u, Range(0))) : image(k, u);
  }

  Range step(const Integer& k, const Range& u) {
    evaluator_.move_state(k, u);
    return evaluator_[step_];
  }

  /// For a value that the sequence may not reach, where an undefined step is no error.
  Range tentative(std::optional<std::size_t> slot, const Integer& k, const Range& u) {
    try {
      evaluator_.move_state(k, u);
      return slot ? evaluator_[*slot] : Range::undefined();
    } catch (const Undefined&) {
      engine().budget().spend_stepping(20'000);
      return Range::undefined();
    }
  }

  /// The mean-value form keeps a step that reads u twice from widening it more than its slope does.
  Range image(const Integer& k, const Range& u) {
    Range direct = step(k, u);
    if (!slope_ || u.is_point() || !direct.is_defined()) return direct;
    const Range centre = Range::exactly(u.midpoint());
    const Range slope = tentative(slope_, k, u);
    return intersect(direct, step(k, centre) + slope * (u - centre));
  }

  /// The step's maximum over [0, u].
  Range largest_next(const Integer& k, const Range& u) {
    Range at_top = step(k, Range::exactly(u.lo()));
    if (u.is_zero()) return at_top;
    if (rises_up_to(k, u.hi())) return hull(at_top, tentative(step_, k, Range::exactly(u.hi())));
    const Range at_zero = step(k, 0);
    if (!at_zero.is_defined() || !at_top.is_defined()) return Range::undefined();
    return search_maximum(k, u, max(at_zero, at_top).lo());
  }

  bool rises_up_to(const Integer& k, const F& top) {
    if (top <= always_rises_up_to_) return true;
    const Range whole = Range::between(F(0), top);
    const bool rises =
        tentative(slope_, k, whole).is_nonnegative() && tentative(step_, k, whole).is_defined();
    if (rises && is_autonomous_) always_rises_up_to_ = top;
    return rises;
  }

  /// Branch and bound, best piece first. `attained` is a value that some sequence certainly reaches.
  Range search_maximum(const Integer& k, const Range& u, F attained) {
    std::multimap<F, Range> pieces;
    const auto add = [&](const Range& piece) {
      const Range slope = tentative(slope_, k, piece);
      const Range direct = tentative(step_, k, piece);
      const F best = slope.is_nonnegative()   ? piece.hi()
                     : slope.is_nonpositive() ? piece.lo()
                                              : piece.midpoint();
      const Range at_best = tentative(step_, k, Range::exactly(best));
      if (best <= u.lo()) attained = std::max(attained, step(k, Range::exactly(best)).lo());
      const Range bound =
          direct.is_defined() ? intersect(direct, at_best + slope * (piece - Range::exactly(best))) : direct;
      const bool is_settled = direct.is_defined() && (slope.is_nonnegative() || slope.is_nonpositive());
      pieces.emplace(bound.hi(), is_settled ? Range::exactly(best) : piece);
    };
    add(Range::between(F(0), u.lo()));
    add(u);
    for (long splits = 0; splits < 8 * engine().bits(); ++splits) {
      const auto [bound, piece] = *pieces.rbegin();
      const bool is_tight = bound - attained <= F(8) * roundoff<F>() * abs(attained);
      if (is_tight || piece.width() <= F(4) * roundoff<F>() * piece.hi() || piece.lo() >= u.lo()) break;
      engine().budget().spend(4 * work());
      pieces.erase(std::prev(pieces.end()));
      add(Range::between(piece.lo(), piece.midpoint()));
      add(Range::between(piece.midpoint(), piece.hi()));
    }
    return Range::between(attained, pieces.rbegin()->first);
  }

  Given given_;
  bool is_affine_;
  bool is_autonomous_;
  F always_rises_up_to_ = F(-1);
  Evaluator<PointAlgebra<F>> evaluator_;
  std::size_t step_;
  std::optional<std::size_t> slope_;
};

}  // namespace

std::unique_ptr<Trajectory> make_general_trajectory(const Sequence& recurrence, Engine& engine) {
  return with_real(engine.bits(), [&]<class F>(const F&) -> std::unique_ptr<Trajectory> {
    return std::make_unique<GeneralTrajectory<F>>(recurrence, engine);
  });
}

}  // namespace sgdcert

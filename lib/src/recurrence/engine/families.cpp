#include "recurrence/engine/families.hpp"

#include "formula/calculus.hpp"
#include "recurrence/engine/point_algebra.hpp"

namespace sgdcert {

Sequence largest_member(const Sequence& recurrence) {
  if (!recurrence.is_family()) return recurrence;
  const auto step = affine_step(recurrence);
  if (!step) return recurrence;
  // A negative factor does best with the value 0, unless that value was given.
  Formula factor = is_evidently_nonnegative(step->slope) ? step->slope : max(step->slope, 0);
  if (recurrence.given() == Given::at_most && !(factor == step->slope)) {
    factor = choose(Formula::index() <= recurrence.first(), step->slope, factor);
  }
  return {recurrence.name(), Given::equal, recurrence.first(), recurrence.start(),
          factor * recurrence.state() + step->intercept};
}

Integer first_index_of(const Sequence& recurrence) {
  if (const Rational* first = recurrence.first().number(); first && first->is_integer())
    return first->numerator();
  Budget budget({});
  Engine engine(WorkingPrecision::bits(), budget);
  return PointAlgebra<BigFloat>(engine).integer(recurrence.first());
}

}  // namespace sgdcert

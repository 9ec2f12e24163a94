#pragma once

#include <memory>
#include <span>

#include "sgdcert/formula/formula.hpp"
#include "sgdcert/numeric/options.hpp"

namespace sgdcert {

/// Encloses one formula in `Formula::index()` at many indices, at a fixed precision. Sequences are advanced
/// once and remembered, so a whole curve costs one pass. A family of sequences is read at its largest value.
///
/// Calls throw InputError where the formula is undefined, and Undecided when the budget is spent. A result
/// may be wide, or possibly undefined; more bits then help. One sampler serves one thread.
class Sampler {
 public:
  /// 53 bits means doubles and the vector path, up to 102 pairs of doubles, and more MPFR.
  explicit Sampler(const Formula& formula, long bits = 53, const Options& options = {});
  ~Sampler();
  Sampler(Sampler&&) noexcept;
  Sampler& operator=(Sampler&&) noexcept;

  Interval at(const Integer& k);
  /// The same at increasing indices, with one model for each run of near ones. It leaves the others possibly
  /// undefined, and never throws for an index.
  std::vector<Interval> at_clusters(std::span<const Integer> indices);
  /// Holds the values at all of first..last.
  Interval over(const Integer& first, const Integer& last);
  /// The value at first + i lies within radii[i] of centres[i]. A radius may be infinite.
  void fill(const Integer& first, std::span<double> centres, std::span<double> radii);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sgdcert

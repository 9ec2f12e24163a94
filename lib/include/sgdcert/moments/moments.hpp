#pragma once

// What SGD does on a quadratic, in expectation and with no sampling.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sgdcert/formula/formula.hpp"
#include "sgdcert/numeric/options.hpp"
#include "sgdcert/problem/constants.hpp"
#include "sgdcert/problem/interval_matrix.hpp"

namespace sgdcert {

class DataSet;
class Spectrum;

/// A problem whose moments obey a closed recursion. Copies are cheap.
class Quadratic {
 public:
  Quadratic(const Spectrum& spectrum);
  /// Throws InputError unless the loss is squared. Passing `certify(data).x_star` saves finding it again.
  Quadratic(const DataSet& data, std::vector<Constant> x_star = {});

  struct Dynamics;
  const Dynamics& dynamics() const { return *dynamics_; }

 private:
  std::shared_ptr<const Dynamics> dynamics_;
};

/// v' = momentum v + g and x' = x - rate v', from v = 0. g averages `batch` samples, drawn with replacement.
struct Sgd {
  /// In `Formula::index()`. It may hold an Interval that covers a range of some constant: results then hold
  /// for the whole range, and `refine` should be off.
  Formula rate;
  Integer batch = 1;
  Formula momentum;      ///< A constant from 0 up to, but not including, 1.
  bool average = false;  ///< Report on the mean of x_1..x_N in place of x_N.
  bool refine = true;    ///< Raise the precision until the totals have the digits asked for.
};

/// `bias` is the error of the mean iterate, and `variance` the rest. A part that is negligible beside the
/// total may have fewer digits than it.
struct ErrorSplit {
  Interval total;
  Interval bias;
  Interval variance;
};

struct ExpectedError {
  ErrorSplit distance;  ///< E|x - x*|^2.
  ErrorSplit gap;       ///< E f(x) - f*.
  ErrorSplit gradient;  ///< E|grad f(x)|^2.
};

/// Of the coordinates of x itself, or of the average.
struct IterateMoments {
  std::vector<Interval> mean;
  std::vector<Interval> variance;
  /// On a data set. On a spectrum with its own noise the covariance is diagonal.
  std::optional<IntervalMatrix> covariance;
};

// Each call throws InputError for an undefined rate or a bad batch or momentum. It throws Undecided at once,
// with the cost and the alternatives, if the work would take too long. A result may be wide.

/// The error after each of these numbers of steps, which must not decrease, from one pass.
std::vector<ExpectedError> expected_errors(const Quadratic& problem, const Sgd& sgd,
                                           const std::vector<Integer>& steps, const Options& options = {});
ExpectedError expected_error(const Quadratic& problem, const Sgd& sgd, const Integer& steps,
                             const Options& options = {});
IterateMoments iterate_moments(const Quadratic& problem, const Sgd& sgd, const Integer& steps,
                               const Options& options = {});

/// The supremum of the rates below which every constant rate keeps the second moment bounded, at this batch
/// and momentum. It is at most 2 (1 + momentum) / L. `sgd.rate` is not read.
Interval stable_step(const Quadratic& problem, const Sgd& sgd, const Options& options = {});
/// That of plain SGD.
inline Interval stable_step(const Quadratic& problem, const Integer& batch = 1, const Options& options = {}) {
  return stable_step(problem, Sgd{.batch = batch}, options);
}

}  // namespace sgdcert

#pragma once

// The one list of the theorems that bound a run of plain SGD, under the names of `analyze`'s outputs.

#include <functional>
#include <map>
#include <span>
#include <string_view>

#include "sgdcert/lemmas/guarantee.hpp"

namespace sgdcert {

/// A run of SGD without momentum or averaging, on a problem known by its constants.
struct Setting {
  /// Under the names of `--set`: `mu`, `L`, `sigma2`, `distance0` and so on. Noise is per sample.
  std::map<std::string, Formula, std::less<>> constants;
  Formula rate;
  Integer batch = 1;
  /// Only a theorem that `needs_steps` reads this.
  std::optional<Integer> steps;
  /// The constants that were worked out from the problem. What the others say of it is assumed.
  std::vector<std::string> certified;
  /// Constants that were shown to be false, with the reason to give for a theorem that reads them.
  std::map<std::string, std::string, std::less<>> ruled_out;
};

enum class Measure {
  distance,           ///< E|x - x*|^2 at the last iterate.
  gap,                ///< E f(x) - f* at the last iterate.
  smallest_gradient,  ///< The least E|grad f|^2 before it.
};

struct Theorem {
  std::string_view name;  ///< `bound.pl`.
  Measure measure;
  /// Throws NotApplicable if a constant is missing. The hypotheses are still to be checked.
  Guarantee (*apply)(const Setting&, const Options&);
  /// The guarantee is for `Setting::steps` alone, and is no formula in the number of steps.
  bool needs_steps = false;
};

std::span<const Theorem> theorems();

/// What a `bound.*` output bounds. Empty for any other name.
std::optional<Measure> measure_of(std::string_view output);

/// The theorems behind it: its own, or all those whose measure the constants convert to its own.
std::vector<const Theorem*> theorems_behind(std::string_view output, const Setting& setting);

/// The guarantees behind a `bound.*` output, whose value is the least of those that apply. There are several
/// for `bound.distance` and `bound.gap`, by mu d / 2 <= e <= L d / 2; without `Setting::steps` these leave
/// out the theorems that need it. Throws NotApplicable if there is none.
std::vector<Guarantee> guarantees(std::string_view output, const Setting& setting,
                                  const Options& options = {});

/// Named values, and the names that have none with the reason.
struct Bounds {
  std::vector<Finding> values;
  std::vector<Absent> not_applicable;
};

/// The names that `run_bounds` reports on, in its order.
std::vector<std::string> run_bound_names();
/// Every `bound.*`, `floor.recurrence6` and `contraction.recurrence6`, after `Setting::steps` steps.
Bounds run_bounds(const Setting& setting, const Options& options = {});
/// `rho_epsilon`, if `epsilon` is among the constants.
Bounds problem_bounds(const Setting& setting, const Options& options = {});

}  // namespace sgdcert

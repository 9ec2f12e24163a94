#pragma once

#include <optional>
#include <vector>

#include "moments/walk/walk.hpp"

namespace sgdcert::moments {

/// Consecutive steps. Those with a `rate` are all within it, and are taken at once by squaring.
struct Stretch {
  Integer first;
  Integer count;
  std::optional<Interval> rate;
};

/// The cheapest way found to walk a task's steps.
class StretchPlan {
 public:
  StretchPlan(const Task& task, const Costs& costs);

  double cost() const { return cost_; }
  /// The number of steps that are taken one at a time.
  double stepped() const { return stepped_; }
  /// One report for each stop.
  std::vector<Report> follow(Walk& walk, Budget& budget) const;

 private:
  double cost_of(const Stretch& stretch) const;

  const Task& task_;
  Costs costs_;
  double step_cost_;
  std::vector<Stretch> stretches_;
  double cost_ = 0;
  double stepped_ = 0;
};

}  // namespace sgdcert::moments

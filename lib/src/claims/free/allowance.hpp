#pragma once

#include "numeric/budget.hpp"

namespace sgdcert::formal {

/// One statement's budget, in nominal nanoseconds, shared among Z3 and many queries to the engine.
class Allowance {
 public:
  explicit Allowance(const Options& options) : options_(options), whole_(Budget(options).search_left()) {}

  const Options& options() const { return options_; }
  double whole() const { return whole_; }
  double left() const { return whole_ * ceiling_ - spent_; }
  /// Keeps the rest of the whole for later methods.
  void allow_up_to(double share) { ceiling_ = share; }
  void spend(double work) { spent_ += work; }

  /// Runs `query(options)` with this share of the whole effort, and charges what it used.
  template <class Query>
  auto run(double share, Query query) {
    Charge charge{*this, Budget(options_)};
    return query(charge.budget.share(share));
  }

 private:
  struct Charge {
    static constexpr double setup_work = 5e4;
    ~Charge() { allowance.spend(setup_work + budget.spent()); }
    Allowance& allowance;
    Budget budget;
  };

  Options options_;
  double whole_;
  double spent_ = 0;
  double ceiling_ = 1;
};

}  // namespace sgdcert::formal

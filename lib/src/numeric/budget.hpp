#pragma once

#include <atomic>
#include <optional>
#include <utility>

#include "sgdcert/numeric/errors.hpp"
#include "sgdcert/numeric/options.hpp"
#include "sgdcert/numeric/rational.hpp"

namespace sgdcert {

/// The work allowed for one statement ran out, or the caller asked to stop. Unlike other causes of Undecided,
/// no retry can help.
class OutOfBudget : public Undecided {
 public:
  using Undecided::Undecided;
};

/// Counts work in nominal nanoseconds. Callers estimate them from sizes, never from a clock, so that a
/// verdict does not depend on the machine.
///
/// A search is work of unknown length, and gets five seconds. Stepping has a known length, and gets ten
/// minutes. A budget that was made from another's `share` passes each charge on to it. Several threads may
/// charge at once.
class Budget {
 public:
  /// Throws InputError if the digits or the effort are out of range.
  explicit Budget(Options options);

  const Options& options() const { return options_; }
  /// For a call that may use this fraction of the effort, and no more than is left here. The result must not
  /// outlive this budget.
  Options share(double fraction);

  void spend(double work);
  /// Charges the estimated search of a call that gets a share. Only what that call uses beyond it counts
  /// again.
  void prepay(double work);
  /// Charges work that is already done, such as Z3's, so it never throws.
  void record(double work) { spent_ += work; }
  /// Keeps the rest of the search's allowance for later methods. `spare` is what is left before that.
  void allow_up_to(double fraction) { reserved_ = (1 - fraction) * search_allowance_; }
  double spare() const { return options_.stop.stop_requested() ? 0 : search_left() - reserved_; }
  /// Runs `query(options)` on a share, and counts all its work as search.
  template <class Query>
  auto run(double fraction, Query query) {
    const OpenEnded open_ended(*this);
    record(5e4);
    return query(share(fraction));
  }
  double search_allowance() const { return search_allowance_; }
  double search_left() const;

  /// Whether stepping of this known cost may run.
  bool affords_stepping(double work) const;
  /// Throws OutOfBudget, with the cost and the flag, unless it may.
  void require_stepping(double work) const;
  /// Charges stepping, and now and then reports the share of it that is done.
  void spend_stepping(double work, std::optional<double> share_done = {});
  /// Charges work that covered `steps` of the `remaining` ones in a journey: as stepping if all of those
  /// are affordable at this rate, and otherwise as search. The rate includes `stepped`, which others charged
  /// as stepping on the way.
  void spend_on_the_way(double work, const Integer& steps, const Integer& remaining, const Integer& journey,
                        double stepped = 0);
  double stepping_spent() const { return stepping_spent_; }

  /// Allows a little more search, to finish an answer that is already in hand.
  void renew();

  /// While one lives, stepping counts as search, because nothing says where it will end.
  class OpenEnded {
   public:
    explicit OpenEnded(Budget& budget) : budget_(budget), was_(std::exchange(budget.is_open_ended_, true)) {}
    ~OpenEnded() { budget_.is_open_ended_ = was_; }
    OpenEnded(const OpenEnded&) = delete;
    OpenEnded& operator=(const OpenEnded&) = delete;

   private:
    Budget& budget_;
    bool was_;
  };

 private:
  double own_search_left() const { return search_limit_ - (spent_ - stepping_spent_); }
  double stepping_left() const;
  void pass_on(double work, bool is_stepping);
  void report(double work, std::optional<double> share_done);

  Options options_;
  double search_allowance_;
  double search_limit_;
  double reserved_ = 0;
  std::atomic<double> spent_ = 0;
  std::atomic<double> stepping_spent_ = 0;
  std::atomic<double> prepaid_ = 0;
  std::atomic<double> unreported_ = 0;
  bool is_open_ended_ = false;
  bool is_shared_ = false;
};

/// The same options in all else.
Options with_digits(Options options, int digits);
Options with_effort(Options options, double fraction);

}  // namespace sgdcert

#pragma once

// Proves a claim for all constants by induction, with each part decided by Z3.

#include <string>

#include "claims/free_constants/region.hpp"
#include "claims/free_constants/window.hpp"
#include "recurrence/goals.hpp"

namespace sgdcert::free_constants {

class Induction {
 public:
  /// Each query may spend `work`.
  Induction(const Region& region, Solver& solver, Budget& budget, double work)
      : region_(region), solver_(solver), budget_(budget), work_(work) {}

  /// True only if the condition is defined and holds, and every family that it reads has a member.
  bool prove(const Formula& condition, const std::optional<Range>& range);

  /// After a proof: how it went. Otherwise: the first thing that stood in its way.
  const std::string& account() const { return account_; }
  /// Whether more work might have found a proof.
  bool ran_out() const { return ran_out_; }
  /// Where parts of the proof failed, in order.
  const std::vector<Point>& suspects() const { return suspects_; }

 private:
  bool prove_at_point(const Formula& condition);
  bool prove_on_range(const Formula& condition, const Range& range);
  bool induct(const Formula& condition, const Range& range);
  bool shows_cases(const Formula& condition, Integer& next, const Integer& last);
  bool induct_with_margin(const Formula& condition, const Range& range);
  std::optional<Formula> with_signs(const Formula& condition) const;

  /// Shows that all the sequences that a formula reads are defined, and finds their signs.
  void admit_reads(const Formula& formula, const std::optional<Integer>& last);
  void admit_family(const Sequence& family, const Range& steps);
  void admit_sequence(const Sequence& recurrence, const Range& steps);

  void require(const Goal& goal, const std::string& what);
  /// As `holds`, and keeps what a failure tells.
  bool shows(const Goal& goal, const std::string& what);
  Solution counter_example(const Goal& goal);
  Solution at_whole_index(const std::vector<Formula>& facts, const Formula& goal, const Range& range,
                          int& splits);
  Solution ask(const std::vector<Formula>& facts, const Formula& goal);
  bool holds(const Goal& goal) { return counter_example(goal).kind == Solution::Kind::none; }

  const Region& region_;
  Solver& solver_;
  Budget& budget_;
  double work_;

  Invariants invariants_;
  std::unordered_map<Sequence, LastIndex> admitted_up_to_;
  std::vector<Point> suspects_;
  std::string account_;
  bool ran_out_ = false;
  bool was_undecided_ = false;  ///< Of the last call to `shows`.
};

}  // namespace sgdcert::free_constants

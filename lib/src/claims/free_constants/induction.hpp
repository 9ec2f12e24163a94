#pragma once

// Proves a claim for all constants by induction, with a certificate for each part.

#include <string>

#include "claims/derivation.hpp"
#include "claims/free_constants/region.hpp"

namespace sgdcert::free_constants {

class Induction {
 public:
  /// Each question may spend `work`.
  Induction(const Region& region, Prover& prover, Budget& budget, certificate::Depth depth, double work)
      : region_(region), prover_(prover), budget_(budget), depth_(depth), work_(work) {}

  /// Proved only if the claim is defined and holds, and every family that it reads has a member. Otherwise
  /// the reason is the first thing that stood in the way.
  Finding prove(const Statement& statement);

  /// Whether more work might have found a proof.
  bool ran_out() const { return ran_out_; }
  /// Where parts of the proof failed, in order.
  const std::vector<Point>& suspects() const { return suspects_; }

 private:
  using Part = Derivation::Part;
  using Pieces = std::vector<Derivation::Piece>;

  bool prove_at_point(const Formula& condition);
  bool prove_on_range(const Formula& condition, const Range& range);
  bool prove_directly(std::optional<Part> part, const char* method);
  bool induct(const Formula& condition, const Range& range);
  bool show_cases(const Formula& condition, const Range& range, std::vector<Part>& cases);
  bool induct_with_margin(const Formula& condition, const Range& range);
  std::optional<Formula> with_signs(const Formula& condition) const;

  /// Shows that all the sequences that a formula reads are defined, and finds their signs.
  void admit_reads(const Formula& formula, const std::optional<Integer>& last);
  void admit_family(const Sequence& family, const Range& steps);
  void admit_sequence(const Sequence& recurrence, const Range& steps);

  void require(const Sequence& sequence, const Goal& goal, const std::string& what);
  /// As `attempt`, and keeps what a failure tells.
  std::optional<Part> show(const Goal& goal, const std::string& what);
  std::optional<Part> attempt(const Goal& goal);
  std::string obstacle(const std::string& what) const;
  /// Adds to the pieces, and leaves the answer to the last question in `answer_`.
  bool cover(const Goal& goal, Pieces& pieces, int& splits);

  const Region& region_;
  Prover& prover_;
  Budget& budget_;
  certificate::Depth depth_;
  double work_;

  std::string index_name_;
  Invariants invariants_;

  Derivation derivation_;
  std::string method_;
  std::string reason_;
  std::vector<Point> suspects_;
  Answer answer_;
  bool ran_out_ = false;
  bool rests_on_z3_ = false;
};

}  // namespace sgdcert::free_constants

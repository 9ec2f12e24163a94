#pragma once

// Answers one question, with a certificate that has been checked. Z3 supplies candidates for
// counter-examples, and says whether a long search is worth while.

#include <memory>

#include "certificate/search/search.hpp"
#include "claims/free_constants/atoms.hpp"
#include "claims/free_constants/solver.hpp"

namespace sgdcert::free_constants {

struct Certified {
  certificate::Certificate certificate;
  std::vector<Formula> used;        ///< The hypotheses that it needs.
  std::vector<Formula> enclosures;  ///< Those among them that the interval engine supplied.
};

struct Answer : Solution {
  /// After `none`, this is null only if the caller trusts Z3.
  std::shared_ptr<const Certified> certified = {};
  bool z3_agrees = false;  ///< It is `undecided`, though Z3 finds no counter-example.
};

class Prover {
 public:
  explicit Prover(Budget& budget) : budget_(budget), solver_(budget) {}

  /// `none` if the goal follows. Each search spends about `work` at most, and a quick one does without Z3.
  Answer decide(const certificate::Question& question, certificate::Depth depth, double work);
  /// Whether some answer so far rests on Z3's word.
  bool has_trusted_z3() const { return has_trusted_z3_; }

 private:
  Answer certify(certificate::Question question, certificate::Depth depth, double work);
  Solution ask_z3(const certificate::Question& question, double work, std::size_t orders);

  Budget& budget_;
  Solver solver_;
  bool has_trusted_z3_ = false;
  /// The quick ones and the certified ones, by goal and hypotheses.
  std::unordered_map<Formula, std::vector<std::pair<std::vector<Formula>, Answer>>> answers_;
  std::unordered_map<Formula, std::optional<Ends>> ends_;
};

}  // namespace sgdcert::free_constants

#pragma once

// A proof by certificates, as its parts were checked. `explain` and the export to Coq retell it.

#include <algorithm>
#include <tuple>
#include <unordered_set>
#include "claims/free_constants/prover.hpp"
#include "claims/free_constants/window.hpp"
#include "recurrence/goals.hpp"
#include "sgdcert/claims/statement.hpp"

namespace sgdcert {

struct Derivation {
  /// A goal on some of its indices. A single index has been put into its formulas.
  struct Piece {
    Goal goal;
    std::vector<free_constants::GivenFact> given;
    std::shared_ptr<const free_constants::Certified> certified;
  };
  /// The pieces cover the goal's range, in order.
  struct Part {
    Goal goal;
    std::vector<Piece> pieces;
  };
  /// A condition on `state()` holds for the values of a sequence, by these two goals of `invariant_goals`.
  struct Sign {
    Sequence sequence;
    Formula condition;
    std::vector<Part> parts;
  };
  /// The hypothesis holds at the first index of `step`, and passes on.
  struct Induction {
    Formula hypothesis;
    Part base;
    Part step;
    std::optional<Part> conclusion = {};  ///< Unless the claim is part of the hypothesis.
  };

  /// The hypotheses that some certificate needs. Those of the preliminaries count only if asked for.
  std::unordered_set<Formula> used(bool with_preliminaries) const {
    std::unordered_set<Formula> relations;
    const auto add = [&](const Part& part) {
      for (const Piece& piece : part.pieces)
        relations.insert(piece.certified->used.begin(), piece.certified->used.end());
    };
    std::ranges::for_each(direct, add);
    for (const Sign& sign : signs) std::ranges::for_each(sign.parts, add);
    if (induction)
      std::ranges::for_each(
          std::array{induction->base, induction->step, induction->conclusion.value_or(Part())}, add);
    for (std::size_t i = 0; with_preliminaries && i < preliminaries.size(); ++i)
      add(std::get<Part>(preliminaries[i]));
    return relations;
  }

  Formula claim;      ///< The statement's, with its sums as sequences.
  Range range{0, 0};  ///< The indices at which the parts below are needed.
  /// What holds wherever the assumptions do, since they are then defined.
  std::vector<Formula> implicit;
  /// That the sequences exist and are defined.
  std::vector<std::tuple<Sequence, std::string, Part>> preliminaries;
  /// The last index at which each sequence is read. A family need go on no further.
  std::unordered_map<Sequence, LastIndex> last_read;
  std::vector<Sign> signs;
  /// Each shows the claim on its range, or a claim for all k of which it is a case. The induction takes the
  /// rest.
  std::vector<Part> direct;
  std::optional<Induction> induction;
};

/// That of a proved claim. One with fixed constants gets a short search now. Throws Undecided, with the
/// cause, if there is none.
std::shared_ptr<const Derivation> derivation_of(const Statement& statement, const Finding& finding);

}  // namespace sgdcert

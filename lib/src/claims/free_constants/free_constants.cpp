// The order in which the methods are tried: the cheap turn of each comes before the long turn of any.

#include "claims/free_constants/free_constants.hpp"

#include <algorithm>

#include "claims/free_constants/induction.hpp"
#include "claims/free_constants/instances.hpp"
#include "numeric/real.hpp"

namespace sgdcert::free_constants {
namespace {

using certificate::Depth;

constexpr const char* contradiction = "no values of the constants satisfy the assumptions";
constexpr std::size_t most_suspects = 8;
constexpr std::size_t first_sample_count = 3;
constexpr std::size_t sample_count = 12;

Point require_member(const Region& region) {
  Solution member = region.member();
  if (member.kind == Solution::Kind::none) throw InputError(contradiction);
  if (member.kind == Solution::Kind::undecided) {
    throw Undecided(
        "no values were found that satisfy the assumptions, so the statement may be about nothing");
  }
  return std::move(member.point);
}

class ClaimSearch {
 public:
  ClaimSearch(const Statement& statement, const Region& region, Instances& instances, Prover& prover,
              Budget& budget)
      : statement_(statement), region_(region), instances_(instances), prover_(prover), budget_(budget) {}

  /// Unknown, with no reason, if `instances` has the answer.
  Finding run() {
    if (induct(Depth::quick, 0.06, 0.15)) return proof_;
    try_samples(first_sample_count, 0.2);
    if (instances_.refutation()) return {};
    if (induct(Depth::thorough, 0.06, 0.35)) return instances_.error() ? Finding{} : proof_;
    try_samples(sample_count, 0.6);
    if (is_settled()) return {};

    std::string advice;
    budget_.allow_up_to(may_need_more_ ? 0.75 : 1);
    if (const auto box = bounded_box()) {
      try {
        return prove_by_subdivision(*box, region_, instances_, budget_);
      } catch (const Undecided& cause) {
        advice = std::string("; ") + cause.what();
      }
    }
    const bool ran_out = budget_.spare() <= 0;
    if (may_need_more_ && induct(Depth::thorough, 0.4, 0.9)) return proof_;
    if (is_settled()) return {};
    if (may_need_more_ && !ran_out) advice += "; try a larger --effort";
    throw Undecided(obstacle_ + ", and no counter-example was found" + advice);
  }

 private:
  void try_samples(std::size_t count, double ceiling) {
    budget_.allow_up_to(ceiling);
    for (const Point& point : region_.samples(count)) {
      if (instances_.refutes(point)) break;
    }
  }

  std::optional<Box> bounded_box() const {
    try {
      return region_.box_around(instances_.constants());
    } catch (const Undecided&) {
      return {};
    }
  }

  bool is_settled() const { return instances_.refutation() || instances_.error(); }

  /// Both are shares of the whole allowance: for one query, and for all work so far.
  bool induct(Depth depth, double share, double ceiling) {
    budget_.allow_up_to(ceiling);
    Induction induction(region_, prover_, budget_, depth, share * budget_.search_allowance());
    proof_ = induction.prove(statement_);
    if (proof_.verdict == Verdict::proved) return true;
    budget_.allow_up_to(std::min(1.0, ceiling + 0.3));
    obstacle_ = proof_.reason;
    may_need_more_ = induction.ran_out();
    // The last failures of the first attempt are of the deepest cases, which are real; later ones are of
    // guesses.
    const std::vector<Point>& suspects = induction.suspects();
    for (std::size_t i = std::min(suspects.size(), most_suspects); i > 0; --i) {
      if (instances_.refutes(suspects[i - 1])) break;
    }
    return false;
  }

  const Statement& statement_;
  const Region& region_;
  Instances& instances_;
  Prover& prover_;
  Budget& budget_;
  Finding proof_;
  std::string obstacle_;
  bool may_need_more_ = false;
};

Finding enclose_for_all(const Region& region, Instances& instances, Budget& budget) {
  Box box;
  try {
    box = region.box_around(instances.constants());
  } catch (const Undecided& cause) {
    throw Undecided(std::string(cause.what()) +
                    "; give it a range with 'assume', or state a bound with 'prove'");
  }
  return enclose_by_subdivision(box, region, instances, budget);
}

}  // namespace

void require_consistent(const std::vector<Assumption>& assumptions, const Options& options) {
  const FloatEnvironment environment;
  const auto has_members = [&](const Assumption& last) {
    std::vector<Formula> conditions;
    std::vector<Formula> constants;
    for (const Assumption* each = assumptions.data(); each <= &last; ++each) {
      for (const Formula& constant : conditions.emplace_back(each->condition).variables()) {
        if (std::ranges::count(constants, constant) == 0) constants.push_back(constant);
      }
    }
    Budget budget(options);
    Prover prover(budget);
    try {
      return Region(constants, conditions, prover, budget).member().kind != Solution::Kind::none;
    } catch (const Undecided&) {
      return true;
    }
  };
  if (assumptions.empty() || has_members(assumptions.back())) return;
  const auto culprit = std::partition_point(assumptions.begin(), assumptions.end() - 1, has_members);
  throw InputError(std::string(contradiction) + " up to this one", culprit->place);
}

Finding for_all_constants(const Statement& statement, const Options& options,
                          const std::function<Finding()>& fixed) {
  const WorkingPrecision precision(64);
  Budget budget(options);
  Prover prover(budget);
  const auto [region, others] =
      Region::split(relevant_part(statement), statement.constants, statement.assumptions, prover, budget);
  const Point other_values = require_member(others);
  const bool has_rational_member = (region.constants().empty() || !require_member(region).empty()) &&
                                   (others.constants().empty() || !other_values.empty());
  const auto noted = [&](Finding finding) {
    if (!has_rational_member)
      finding.notes.emplace_back(
          "no rational constants were found that satisfy the assumptions; that others do is Z3's word");
    return finding;
  };
  if (region.constants().empty()) return noted(fixed());
  const auto is_read = [&](const Formula& constant) { return statement.formula.depends_on(constant); };
  if (std::ranges::none_of(region.constants(), is_read)) {
    // Only linked lines have free constants, and a proof needs none of those.
    if (Finding finding = fixed(); finding.verdict == Verdict::proved) return noted(finding);
  }

  Instances instances(statement, region, budget);
  Finding finding = statement.kind == Statement::Kind::claim
                        ? ClaimSearch(statement, region, instances, prover, budget).run()
                        : enclose_for_all(region, instances, budget);
  if (const auto& refutation = instances.refutation()) {
    finding = *refutation;
    for (const Formula& constant : others.constants()) {
      if (!other_values.contains(constant)) continue;
      finding.witness.value().constants.emplace_back(constant.name(), other_values.at(constant));
    }
  } else if (const auto& error = instances.error()) {
    throw InputError(*error + "; exclude such values with 'assume'");
  }
  if (finding.verdict == Verdict::proved && !finding.derivation && prover.has_trusted_z3())
    finding.method += ", on Z3's word";
  return noted(finding);
}

Finding by_certificate(const Statement& statement, const Options& options) {
  const WorkingPrecision precision(64);
  Budget budget(options);
  Prover prover(budget);
  const Region nothing({}, {}, prover, budget);
  Finding finding =
      Induction(nothing, prover, budget, Depth::thorough, 0.25 * budget.search_allowance()).prove(statement);
  if (finding.verdict == Verdict::proved && !finding.derivation) finding.method += ", on Z3's word";
  return finding;
}

}  // namespace sgdcert::free_constants

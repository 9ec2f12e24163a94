#include "sgdcert/claims/check.hpp"

#include <new>

#include "claims/derivation.hpp"
#include "claims/free_constants/free_constants.hpp"
#include "claims/query.hpp"
#include "numeric/real.hpp"

namespace sgdcert {
namespace {

/// Of the effort, for certificates once intervals have not settled a claim.
constexpr double certificate_share = 0.1;

Finding with_fixed_constants(const Statement& statement, const Options& options) {
  Finding finding = query(statement, {}, options);
  if (finding.verdict == Verdict::unknown && statement.kind == Statement::Kind::claim) {
    Finding proof = free_constants::by_certificate(statement, with_effort(options, certificate_share));
    if (proof.verdict == Verdict::proved) return proof;
  }
  if (finding.verdict != Verdict::refuted || !statement.range) return finding;
  // The repair looks past the witness, where the formula may be undefined or out of reach. The refutation
  // stands without it.
  try {
    if (auto repair = suggest_repair(statement.formula, *statement.range, options, statement.given)) {
      finding.notes.push_back(*repair);
    }
  } catch (const InputError&) {
  } catch (const Undecided&) {
  }
  return finding;
}

Finding answer(const Statement& statement, const Options& options) {
  if (statement.constants.empty() && statement.assumptions.empty()) {
    return with_fixed_constants(statement, options);
  }
  return free_constants::for_all_constants(statement, options,
                                           [&] { return with_fixed_constants(statement, options); });
}

}  // namespace

std::shared_ptr<const Derivation> derivation_of(const Statement& statement, const Finding& finding) {
  if (finding.derivation) return finding.derivation;
  const FloatEnvironment environment;
  const auto is_read = [&](const Formula& constant) { return statement.formula.depends_on(constant); };
  if (statement.kind == Statement::Kind::claim && finding.verdict == Verdict::proved &&
      std::ranges::none_of(statement.constants, is_read)) {
    if (auto found = free_constants::by_certificate(statement, {.effort = certificate_share}).derivation)
      return found;
  }
  throw Undecided("its proof has no certificate");
}

Finding check(const Statement& statement, const Options& options) {
  const FloatEnvironment environment;
  Finding finding;
  try {
    finding = answer(statement, options);
  } catch (InputError& error) {
    if (!error.place) error.place = statement.place;
    throw;
  } catch (const Undecided& cause) {
    finding.reason = cause.what();
  } catch (const std::bad_alloc&) {
    finding.reason = "out of memory";
  }
  finding.statement = statement.text;
  finding.expected = statement.expected;
  finding.place = statement.place;
  finding.notes.insert(finding.notes.end(), statement.notes.begin(), statement.notes.end());
  if (finding.witness) {
    finding.witness->index_name = statement.index_name;
    const std::size_t relation = finding.witness->relation;
    if (relation < statement.turned_round.size() && statement.turned_round[relation])
      std::swap(finding.witness->left, finding.witness->right);
  }
  return finding;
}

std::vector<Finding> check(const Claims& claims, const Options& options, const OnFinding& on_finding) {
  free_constants::require_consistent(claims.assumptions, options);
  std::vector<Finding> findings;
  findings.reserve(claims.statements.size());
  for (const Statement& statement : claims.statements) {
    findings.push_back(check(statement, options));
    if (on_finding) on_finding(findings.back());
  }
  return findings;
}

}  // namespace sgdcert

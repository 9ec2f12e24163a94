#include "sgdcert/claims/check.hpp"

#include <new>

#include "claims/free_constants/free_constants.hpp"
#include "claims/query.hpp"
#include "numeric/real.hpp"

namespace sgdcert {
namespace {

Finding with_fixed_constants(const Statement& statement, const Options& options) {
  Finding finding = query(statement, {}, options);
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

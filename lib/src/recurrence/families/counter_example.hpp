#pragma once

#include "recurrence/families/linked_lines.hpp"

namespace sgdcert {

/// The condition at one index for particular members that obey every line as far as they must, and for which
/// it fails.
std::optional<Formula> failing_instance(const Formula& condition, const Integer& k,
                                        const FamilyReads& families, LinkedLines& links, Budget& budget);

}  // namespace sgdcert

#pragma once

// What rounded arithmetic cannot show: that something is exactly zero, or exactly a given fraction.

#include "problem/data/enclosures.hpp"

namespace sgdcert::problem {

/// Settles what follows from the data's shape and, for a small table, from sums of fractions.
/// Throws InputError if that shows mu = 0.
void settle_simple_facts(const DataSet& data, DataEnclosures& known);

/// Looks for features whose Gram matrix `ball` is singular. Throws InputError if they are exactly dependent.
template <class Real>
void refuse_dependent_features(const DataSet& data, const SymmetricBall<Real>& ball, const Options& options);

/// Settles the minimum if some x fits every label exactly. For a regular problem without ridge.
void settle_exact_fit(const DataSet& data, DataEnclosures& known, const Options& options);

}  // namespace sgdcert::problem

#pragma once

#include <functional>
#include "problem/data/enclosures.hpp"

namespace sgdcert::problem {

/// Narrows, in one kind of Real, whatever lacks the digits. Throws InputError if it finds that mu = 0.
/// `before_part` hears the share that is done before each of four parts of about equal cost.
template <class Real>
void run_round(const DataSet& data, const Options& options, DataEnclosures& known,
               const std::function<void(double)>& before_part);

}  // namespace sgdcert::problem

#pragma once

#include "sgdcert/problem/data_set.hpp"

namespace sgdcert {

/// Of one sample's gradient at the start, from a pass in doubles.
struct StartGradient {
  Interval squared_mean;
  Interval variance;
};

StartGradient start_gradient(const DataSet& data);

}  // namespace sgdcert

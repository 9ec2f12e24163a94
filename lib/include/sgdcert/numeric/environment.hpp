#pragma once

namespace sgdcert {

/// Sets the bits to which this thread's `Interval` results are rounded, while it lives. The default is 128.
class WorkingPrecision {
 public:
  explicit WorkingPrecision(long bits);
  ~WorkingPrecision();
  WorkingPrecision(const WorkingPrecision&) = delete;
  WorkingPrecision& operator=(const WorkingPrecision&) = delete;

  static long bits();

 private:
  long saved_;
};

}  // namespace sgdcert

#include <chrono>

#include "bindings.h"

// The clock runs on between calls, since long work is often many short ones.
transportpred::Poll interrupt_poll() {
  return [] {
    using Clock = std::chrono::steady_clock;
    static Clock::time_point asked;
    if (Clock::now() - asked < std::chrono::milliseconds(50)) return;
    Rcpp::checkUserInterrupt();
    const Rcpp::Function show(
        "show_progress", Rcpp::Environment::namespace_env("transportpred"));
    show();
    asked = Clock::now();
  };
}

#ifndef TRANSPORTPRED_CORE_TYPES_H_
#define TRANSPORTPRED_CORE_TYPES_H_

#include <cstddef>
#include <functional>

namespace transportpred {

using Index = std::ptrdiff_t;

// Called often during long work. It throws to abandon that work.
using Poll = std::function<void()>;

}  // namespace transportpred

#endif  // TRANSPORTPRED_CORE_TYPES_H_

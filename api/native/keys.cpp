// The order of keys.
#include "internals.h"

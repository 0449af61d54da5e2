// The collector.
#include "internals.h"

#include "../../keep.h"

KEEP void swap(void) { effects++; }

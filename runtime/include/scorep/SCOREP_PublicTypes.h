/* Handles that the user API shares with the rest of the runtime. */

#ifndef SCOREP_PUBLICTYPES_H
#define SCOREP_PUBLICTYPES_H

#include <stdint.h>

typedef uint32_t SCOREP_SourceFileHandle;
#define SCOREP_INVALID_SOURCE_FILE 0

/* A user metric. */
typedef uint32_t SCOREP_SamplingSetHandle;
#define SCOREP_INVALID_SAMPLING_SET 0

#endif

/* CUPTI's activity API. A worker thread returns full buffers, the newest first. */
#include "inside.h"

enum { RECORDS_PER_BUFFER = 50 };

typedef struct Buffer {
    uint8_t *bytes;
    size_t size, valid, records;
    uint64_t last_end;
    struct Buffer *older;
} Buffer;

static pthread_mutex_t state = PTHREAD_MUTEX_INITIALIZER;
/* Shared by all who are returning buffers, so that a flush can wait for them. */
static pthread_rwlock_t returning = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static Buffer *newest;
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc complete;
static CUpti_TimestampCallbackFunc clients_clock;
static uint64_t kinds;
static _Atomic size_t dropped;

uint64_t now(void) {
    if (clients_clock) return clients_clock();
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    return time.tv_sec * 1000000000ull + time.tv_nsec;
}

void sleep_until(uint64_t time) {
    while (now() <= time) usleep(200);
}

bool is_enabled(CUpti_ActivityKind kind) { return kind < 64 && kinds >> kind & 1; }

static size_t size_of(const Record *record) {
    switch (record->any.kind) {
    case CUPTI_ACTIVITY_KIND_MEMCPY: return sizeof record->copy;
    case CUPTI_ACTIVITY_KIND_MEMCPY2: return sizeof record->peer;
    case CUPTI_ACTIVITY_KIND_MEMSET: return sizeof record->fill;
    default: return sizeof record->kernel;
    }
}

static bool is_kernel(const Record *record) {
    return record->any.kind == CUPTI_ACTIVITY_KIND_KERNEL ||
           record->any.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
}

void add_record(const Record *record) {
    if (!is_enabled(record->any.kind)) return;
    pthread_mutex_lock(&state);
    if (!newest || newest->records == RECORDS_PER_BUFFER) {
        Buffer *buffer = calloc(1, sizeof *buffer);
        size_t most_records = 1;
        request(&buffer->bytes, &buffer->size, &most_records);
        REQUIRE(buffer->bytes && (uintptr_t)buffer->bytes % 8 == 0 && most_records == 0);
        REQUIRE(buffer->size >= RECORDS_PER_BUFFER * sizeof(Record));
        buffer->older = newest;
        newest = buffer;
    }
    memcpy(newest->bytes + newest->valid, record, size_of(record));
    newest->valid += size_of(record);
    newest->records++;
    if (END(record) > newest->last_end) newest->last_end = END(record);
    pthread_mutex_unlock(&state);
}

/* Context 0 stands for all. */
static void erase_future_times(Buffer *buffer, uint32_t context) {
    for (size_t at = 0; at < buffer->valid;) {
        Record *record = (void *)(buffer->bytes + at);
        uint32_t own = is_kernel(record) ? record->kernel.contextId : record->copy.contextId;
        if (END(record) > now() && (!context || own == context)) START(record) = END(record) = 0;
        at += size_of(record);
    }
}

void abandon_records(uint32_t context) {
    pthread_mutex_lock(&state);
    for (Buffer *buffer = newest; buffer; buffer = buffer->older) erase_future_times(buffer, context);
    pthread_mutex_unlock(&state);
}

static Buffer *take_buffer(size_t least_records, bool force) {
    pthread_mutex_lock(&state);
    Buffer **link = &newest;
    while (*link && !force && ((*link)->records < least_records || (*link)->last_end > now()))
        link = &(*link)->older;
    Buffer *buffer = *link;
    if (buffer) *link = buffer->older;
    pthread_mutex_unlock(&state);
    return buffer;
}

static void return_buffers(size_t least_records, bool force) {
    int outer = callback_domain;
    callback_domain = -1;
    pthread_rwlock_rdlock(&returning);
    for (Buffer *buffer; !is_taken_down && (buffer = take_buffer(least_records, force));) {
        erase_future_times(buffer, 0);
        complete(NULL, 0, buffer->bytes, buffer->size, buffer->valid);
        free(buffer);
    }
    pthread_rwlock_unlock(&returning);
    callback_domain = outer;
}

static void *work(void *unused) {
    while (usleep(500), !is_taken_down) return_buffers(RECORDS_PER_BUFFER, false);
    return unused;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
    REQUIRE(!is_taken_down && complete);
    REQUIRE(callback_domain >= 0 && callback_domain <= CUPTI_CB_DOMAIN_RUNTIME_API);
    return_buffers(0, flag & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    pthread_rwlock_wrlock(&returning);
    pthread_rwlock_unlock(&returning);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc on_request,
                                           CUpti_BuffersCallbackCompleteFunc on_complete) {
    REQUIRE(is_subscribed() && !kinds);
    request = on_request;
    complete = on_complete;
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
    REQUIRE(is_subscribed() && !kinds);
    if (has_quirk("own-clock")) return CUPTI_ERROR_NOT_SUPPORTED;
    clients_clock = clock;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute attribute, size_t *size, void *value) {
    REQUIRE(is_subscribed() && !kinds && !request && *size == sizeof(uint8_t) && value);
    return attribute > CUPTI_ACTIVITY_ATTR_MEM_ALLOCATION_TYPE_HOST_PINNED && CUPTI_API_VERSION <= 18
               ? CUPTI_ERROR_INVALID_PARAMETER
               : CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(uint64_t *time) {
    *time = now();
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    REQUIRE(request);
    if (has_quirk("no-memset") && kind == CUPTI_ACTIVITY_KIND_MEMSET)
        return CUPTI_ERROR_NOT_COMPATIBLE;
    kinds |= 1ull << kind;
    REQUIRE(!is_enabled(CUPTI_ACTIVITY_KIND_KERNEL) ||
            !is_enabled(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
    kinds &= ~(1ull << kind);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t valid, CUpti_Activity **record) {
    uint8_t *next = *record ? (uint8_t *)*record + size_of((Record *)*record) : buffer;
    if (next >= buffer + valid) return CUPTI_ERROR_MAX_LIMIT_REACHED;
    *record = (void *)next;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream, size_t *count) {
    REQUIRE(!context && !stream);
    dropped -= *count = dropped;
    return CUPTI_SUCCESS;
}

void stand_in_drop(int count) { dropped += count; }

static bool read_record(FILE *file, Record *record) {
    uint32_t sizes[2];
    do {
        if (fread(sizes, sizeof sizes, 1, file) != 1) return false;
    } while (!sizes[0]);
    char *bytes = calloc(1, sizes[0] + sizes[1] + sizeof *record);
    REQUIRE(fread(bytes, sizes[0] + sizes[1], 1, file) == 1);
    memcpy(record, bytes, sizeof *record);
    if (is_kernel(record)) record->kernel.name = bytes + sizes[0];
    else free(bytes);
    return true;
}

void stand_in_replay(const char *path) {
    FILE *file = fopen(path, "rb");
    char magic[8];
    REQUIRE(file && fread(magic, sizeof magic, 1, file) == 1 && !memcmp(magic, "SPCUPTI1", 8));
    Record record;
    uint64_t first = UINT64_MAX, last = 0;
    while (read_record(file, &record))
        if (START(&record) && START(&record) < first) first = START(&record);
    fseek(file, sizeof magic, SEEK_SET);
    for (uint64_t shift = now() - first; read_record(file, &record); add_record(&record)) {
        if (START(&record)) START(&record) += shift;
        if (END(&record) && (END(&record) += shift) > last) last = END(&record);
    }
    fclose(file);
    sleep_until(last);
    cuptiActivityFlushAll(0);
}

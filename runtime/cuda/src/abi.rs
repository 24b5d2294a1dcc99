//! What we rely on of CUPTI's binary interface. It is the same from CUDA 11.8 to 13, where records
//! only grow at their ends. The `cupti` test suite compiles these facts against the real headers,
//! and gives the last record of each numbered series a name such as `NewestKernel`.

use std::ffi::{c_char, c_void};

macro_rules! abi {
    ($(const $constant:ident = $value:literal;)*
     $(struct $name:ident = $c_name:literal { $($field:ident = $c_field:literal: $type:ty,)* })*) => {
        $(pub const $constant: u32 = $value;)*
        $(
            #[doc = concat!("The start of `", $c_name, "`.")]
            #[repr(C)]
            #[derive(Clone, Copy)]
            pub struct $name { $(pub $field: $type,)* }
        )*

        /// C expressions, and the values that they must have.
        pub const FACTS: &[(&str, usize)] = &[
            $((stringify!($constant), $value),)*
            $($(
                (concat!("offsetof(", $c_name, ", ", $c_field, ")"), std::mem::offset_of!($name, $field)),
                (concat!("sizeof(((", $c_name, " *)0)->", $c_field, ")"), size_of::<$type>()),
            )*)*
        ];
    };
}

abi! {
    const CUPTI_SUCCESS = 0;
    const CUPTI_ERROR_MAX_LIMIT_REACHED = 12;
    const CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED = 39;
    const CUPTI_API_ENTER = 0;
    const CUPTI_CB_DOMAIN_DRIVER_API = 1;
    const CUPTI_CB_DOMAIN_RUNTIME_API = 2;
    const CUPTI_CB_DOMAIN_RESOURCE = 3;
    const CUPTI_CB_DOMAIN_STATE = 6;
    const CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING = 2;
    const CUPTI_CBID_STATE_FATAL_ERROR = 1;
    const CUPTI_ACTIVITY_KIND_MEMCPY = 1;
    const CUPTI_ACTIVITY_KIND_MEMSET = 2;
    const CUPTI_ACTIVITY_KIND_KERNEL = 3;
    const CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL = 10;
    const CUPTI_ACTIVITY_KIND_MEMCPY2 = 22;
    const CUPTI_ACTIVITY_MEMCPY_KIND_HTOD = 1;
    const CUPTI_ACTIVITY_MEMCPY_KIND_DTOH = 2;
    const CUPTI_ACTIVITY_MEMCPY_KIND_HTOA = 3;
    const CUPTI_ACTIVITY_MEMCPY_KIND_ATOH = 4;
    const CUPTI_ACTIVITY_MEMCPY_KIND_HTOH = 9;
    const CUPTI_ACTIVITY_MEMCPY_KIND_PTOP = 10;
    const CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER = 9;
    const CUPTI_ACTIVITY_FLAG_FLUSH_FORCED = 1;

    struct CallData = "CUpti_CallbackData" {
        site = "callbackSite": u32,
        name = "functionName": *const c_char,
        parameters = "functionParams": *const c_void,
        result = "functionReturnValue": *const u32,
        symbol = "symbolName": *const c_char,
        context = "context": usize,
        context_number = "contextUid": u32,
        shared = "correlationData": *mut u64,
        correlation = "correlationId": u32,
    }
    struct ResourceData = "CUpti_ResourceData" {
        context = "context": usize,
    }
    struct Kernel = "NewestKernel" {
        kind = "kind": u32,
        cache = "cacheConfig": u8,
        shared_memory_banks = "sharedMemoryConfig": u8,
        registers = "registersPerThread": u16,
        global_cache_requested = "partitionedGlobalCacheRequested": u32,
        global_cache_executed = "partitionedGlobalCacheExecuted": u32,
        start = "start": u64,
        end = "end": u64,
        completed = "completed": u64,
        device = "deviceId": u32,
        context = "contextId": u32,
        stream = "streamId": u32,
        grid_x = "gridX": u32,
        grid_y = "gridY": u32,
        grid_z = "gridZ": u32,
        block_x = "blockX": u32,
        block_y = "blockY": u32,
        block_z = "blockZ": u32,
        static_shared = "staticSharedMemory": u32,
        dynamic_shared = "dynamicSharedMemory": u32,
        local_per_thread = "localMemoryPerThread": u32,
        local_total = "localMemoryTotal": u32,
        correlation = "correlationId": u32,
        grid = "gridId": i64,
        name = "name": *const c_char,
    }
    struct Memcpy = "NewestMemcpy" {
        kind = "kind": u32,
        direction = "copyKind": u8,
        bytes = "bytes": u64,
        start = "start": u64,
        end = "end": u64,
        device = "deviceId": u32,
        context = "contextId": u32,
        stream = "streamId": u32,
        correlation = "correlationId": u32,
    }
    struct PeerCopy = "NewestMemcpyPtoP" {
        kind = "kind": u32,
        bytes = "bytes": u64,
        start = "start": u64,
        end = "end": u64,
        device = "deviceId": u32,
        context = "contextId": u32,
        stream = "streamId": u32,
        from_device = "srcDeviceId": u32,
        from_context = "srcContextId": u32,
        to_device = "dstDeviceId": u32,
        to_context = "dstContextId": u32,
        correlation = "correlationId": u32,
    }
    struct Memset = "NewestMemset" {
        kind = "kind": u32,
        bytes = "bytes": u64,
        start = "start": u64,
        end = "end": u64,
        device = "deviceId": u32,
        context = "contextId": u32,
        stream = "streamId": u32,
        correlation = "correlationId": u32,
    }
    struct Allocation = "cuMemAlloc_v2_params" {
        address = "dptr": *const u64,
        bytes = "bytesize": u64,
    }
    struct PitchedAllocation = "cuMemAllocPitch_v2_params" {
        address = "dptr": *const u64,
        pitch = "pPitch": *const u64,
        width = "WidthInBytes": u64,
        height = "Height": u64,
    }
    struct Release = "cuMemFree_v2_params" {
        address = "dptr": u64,
    }
    struct Destruction = "cuCtxDestroy_v2_params" {
        context = "ctx": usize,
    }
}

/// Calls whose parameters start like an [`Allocation`], with the names of the two fields.
pub const ALLOCATORS: &[(&str, [&str; 2])] = &[
    ("cuMemAlloc_v2", ["dptr", "bytesize"]),
    ("cuMemAllocManaged", ["dptr", "bytesize"]),
    ("cuMemAllocAsync", ["dptr", "bytesize"]),
    ("cuMemAllocAsync_ptsz", ["dptr", "bytesize"]),
    ("cuMemAllocFromPoolAsync", ["dptr", "bytesize"]),
    ("cuMemAllocFromPoolAsync_ptsz", ["dptr", "bytesize"]),
    ("cuMemCreate", ["handle", "size"]),
];

/// Calls whose parameters start like a [`Release`], with the name of the field.
pub const RELEASERS: &[(&str, &str)] = &[
    ("cuMemFree_v2", "dptr"),
    ("cuMemFreeAsync", "dptr"),
    ("cuMemFreeAsync_ptsz", "dptr"),
    ("cuMemRelease", "handle"),
];

/// Above every callback's number, with room for later releases.
pub const CALLBACK_LIMIT: u32 = 2048;

/// What `cuptiGetVersion` gives from CUDA 11.8 to the last of CUDA 13.
pub const VERSIONS: std::ops::Range<u32> = 18..140_000;

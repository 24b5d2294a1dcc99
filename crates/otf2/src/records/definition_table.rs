//! Every kind of global definition of OTF2 3.1.

/// Hands the table to the macro `$generate`.
///
/// A row holds the record's number, its name in Rust, in `Definitions` and in print, its fields in
/// the order of the file, and its printed line, where a tab ends the column of ids. After a field:
///
/// - `as name(..)` prints it through that method of `print::Names`;
/// - `[value]` is a field that follows it and that only OTF2 1 used;
/// - `= value` stands in for it in files of OTF2 2, whose record ends earlier.
macro_rules! definition_table {
    ($generate:ident) => { $generate! {
        /// `date` is the wall-clock time of `start` in nanoseconds since 1970, or `u64::MAX`.
        5 ClockProperties clock_properties "CLOCK_PROPERTIES"
            { ticks_per_second: u64, start: u64, length: u64, date: u64 as date() = u64::MAX }
            "\tTicks per Seconds: {ticks_per_second}, Global Offset: {start}, Length: {length}, \
             Date: {date}";
        6 Paradigm paradigms "PARADIGM"
            { paradigm: crate::Paradigm as numbered(), name: StringRef, class: ParadigmClass }
            "{paradigm}, Name: {name}, Class: {class}";
        7 ParadigmProperty paradigm_properties "PARADIGM_PROPERTY" {
            paradigm: crate::Paradigm, property: crate::ParadigmProperty,
            value: Value as paradigm_value(property)
        } "\tParadigm: {paradigm}, Property: {property}, {value}";
        8 IoParadigm io_paradigms "IO_PARADIGM" {
            id: IoParadigmRef as own(), identification: StringRef, name: StringRef,
            class: IoParadigmClass, flags: IoParadigmFlags,
            properties: Vec<(IoParadigmProperty, Value)> as io_properties()
        } "{id}\tIdentification: {identification}, Name: {name}, Class: {class}, Flags: {flags}, \
           {properties}";
        10 Text strings "STRING" { id: StringRef as own(), text: String } "{id}\t\"{text}\"";
        11 Attribute attributes "ATTRIBUTE"
            { id: AttributeRef as own(), name: StringRef, kind: Type, description: StringRef }
            "{id}\tName: {name}, Description: {description}, Type: {kind}";
        12 SystemTreeNode system_tree_nodes "SYSTEM_TREE_NODE" {
            id: SystemTreeNodeRef as own(), name: StringRef, class: StringRef,
            parent: SystemTreeNodeRef
        } "{id}\tName: {name}, Class: {class}, Parent: {parent}";
        13 LocationGroup location_groups "LOCATION_GROUP" {
            id: LocationGroupRef as own(), name: StringRef, kind: LocationGroupType,
            parent: SystemTreeNodeRef, creator: LocationGroupRef = LocationGroupRef::UNDEFINED
        } "{id}\tName: {name}, Type: {kind}, Parent: {parent}, Creator: {creator}";
        14 Location locations "LOCATION" {
            id: LocationRef as own(), name: StringRef, kind: LocationType, events: u64,
            group: LocationGroupRef
        } "{id}\tName: {name}, Type: {kind}, # Events: {events}, Group: {group}";
        15 Region regions "REGION" {
            id: RegionRef as own(), name: StringRef, description: StringRef [0u8], file: StringRef,
            begin_line: u32, end_line: u32, canonical_name: StringRef, role: RegionRole,
            paradigm: crate::Paradigm, flags: RegionFlags
        } "{id}\tName: {name} (Aka. {canonical_name}), Descr.: {description}, Role: {role}, \
           Paradigm: {paradigm}, Flags: {flags}, File: {file}, Begin: {begin_line}, \
           End: {end_line}";
        16 Callsite callsites "CALLSITE" {
            id: CallsiteRef as own(), file: StringRef, line: u32, entered: RegionRef,
            left: RegionRef
        } "{id}\tFile: {file}, Line Number: {line}, Entered Region: {entered}, Left Region: {left}";
        17 Callpath callpaths "CALLPATH"
            { id: CallpathRef as own(), parent: CallpathRef, region: RegionRef }
            "{id}\tParent: {parent}, Region: {region}";
        /// The members of a `COMM_GROUP` index the paradigm's `COMM_LOCATIONS` group, which must be
        /// defined before it.
        18 Group groups "GROUP" {
            id: GroupRef as own(), name: StringRef [0u8],
            members: Vec<u64> as members(kind, paradigm), kind: GroupType,
            paradigm: crate::Paradigm, flags: GroupFlags
        } "{id}\tName: {name}, Type: {kind}, Paradigm: {paradigm}, Flags: {flags}, {members}";
        19 MetricMember metric_members "METRIC_MEMBER" {
            id: MetricMemberRef as own(), name: StringRef, description: StringRef, kind: MetricType,
            mode: MetricMode, value_type: Type, base: Base, exponent: i64, unit: StringRef
        } "{id}\tName: {name}, Descr.: {description}, Type: {kind}, Mode: {mode}, \
           Value Type: {value_type}, Base: {base}, Exponent: {exponent}, Unit: {unit}";
        20 MetricClass metric_classes "METRIC_CLASS" {
            id: MetricRef as own(), members: Vec<MetricMemberRef> as counted("Member"),
            occurrence: MetricOccurrence, recorder_kind: RecorderKind
        } "{id}\tOccurrence: {occurrence}, Kind: {recorder_kind}, {members}";
        /// Shares its ids with `MetricClass`.
        21 MetricInstance metric_instances "METRIC_INSTANCE" {
            id: MetricRef as own(), class: MetricRef, recorder: LocationRef,
            scope_kind: MetricScope, scope: u64 as scope(scope_kind)
        } "{id}\tClass: {class}, Recorder: {recorder}, Scope: {scope_kind} {scope}";
        22 Comm comms "COMM" {
            id: CommRef as own(), name: StringRef, group: GroupRef, parent: CommRef,
            flags: CommFlags = CommFlags::NONE
        } "{id}\tName: {name}, Group: {group}, Parent: {parent}, Flags: {flags}";
        23 Parameter parameters "PARAMETER"
            { id: ParameterRef as own(), name: StringRef, kind: ParameterType }
            "{id}\tName: {name}, Type: {kind}";
        24 RmaWin rma_windows "RMA_WIN" {
            id: RmaWinRef as own(), name: StringRef, comm: CommRef,
            flags: RmaWinFlags = RmaWinFlags::NONE
        } "{id}\tName: {name}, Communicator: {comm}, Flags: {flags}";
        25 MetricClassRecorder metric_class_recorders "METRIC_CLASS_RECORDER"
            { metric: MetricRef, recorder: LocationRef } "\tClass: {metric}, Recorder: {recorder}";
        26 SystemTreeNodeProperty system_tree_node_properties "SYSTEM_TREE_NODE_PROPERTY"
            { node: SystemTreeNodeRef, name: StringRef [u32::MAX], value: Value as typed() }
            "\tSystem Tree Node: {node}, Name: {name}, {value}";
        27 SystemTreeNodeDomain system_tree_node_domains "SYSTEM_TREE_NODE_DOMAIN"
            { node: SystemTreeNodeRef, domain: SystemTreeDomain }
            "\tSystem Tree Node: {node}, Domain: {domain}";
        28 LocationGroupProperty location_group_properties "LOCATION_GROUP_PROPERTY"
            { group: LocationGroupRef, name: StringRef [u32::MAX], value: Value as typed() }
            "\tLocation Group: {group}, Name: {name}, {value}";
        29 LocationProperty location_properties "LOCATION_PROPERTY"
            { location: LocationRef, name: StringRef [u32::MAX], value: Value as typed() }
            "\tLocation: {location}, Name: {name}, {value}";
        30 CartDimension cart_dimensions "CART_DIMENSION"
            { id: CartDimensionRef as own(), name: StringRef, size: u32, periodic: CartPeriodicity }
            "{id}\tName: {name}, Size: {size}, Periodicity: {periodic}";
        31 CartTopology cart_topologies "CART_TOPOLOGY" {
            id: CartTopologyRef as own(), name: StringRef, comm: CommRef,
            dimensions: Vec<CartDimensionRef> as dimensions()
        } "{id}\tName: {name}, Communicator: {comm}, {dimensions}";
        32 CartCoordinate cart_coordinates "CART_COORDINATE" {
            topology: CartTopologyRef, rank: u32 as rank(topology),
            coordinates: Vec<u32> as tuple("Coordinate")
        } "\tCartesian Topology: {topology}, Rank: {rank}, {coordinates}";
        33 SourceCodeLocation source_code_locations "SOURCE_CODE_LOCATION"
            { id: SourceCodeLocationRef as own(), file: StringRef, line: u32 }
            "{id}\tFile: {file}, Line Number: {line}";
        34 CallingContext calling_contexts "CALLING_CONTEXT" {
            id: CallingContextRef as own(), region: RegionRef, source: SourceCodeLocationRef,
            parent: CallingContextRef
        } "{id}\tRegion: {region}, Source code location: {source}, Parent: {parent}";
        35 CallingContextProperty calling_context_properties "CALLING_CONTEXT_PROPERTY"
            { context: CallingContextRef, name: StringRef, value: Value as typed() }
            "\tCalling Context: {context}, Name: {name}, {value}";
        36 InterruptGenerator interrupt_generators "INTERRUPT_GENERATOR" {
            id: InterruptGeneratorRef as own(), name: StringRef, mode: InterruptGeneratorMode,
            base: Base, exponent: i64, period: u64
        } "{id}\tName: {name}, Mode: {mode}, Base: {base}, Exponent: {exponent}, Period: {period}";
        37 IoFileProperty io_file_properties "IO_FILE_PROPERTY"
            { file: IoFileRef, name: StringRef, value: Value as typed() }
            "\tFile: {file}, Name: {name}, {value}";
        38 IoRegularFile io_regular_files "IO_REGULAR_FILE"
            { id: IoFileRef as own(), name: StringRef, scope: SystemTreeNodeRef }
            "{id}\tName: {name}, Scope: {scope}";
        /// Shares its ids with `IoRegularFile`.
        39 IoDirectory io_directories "IO_DIRECTORY"
            { id: IoFileRef as own(), name: StringRef, scope: SystemTreeNodeRef }
            "{id}\tName: {name}, Scope: {scope}";
        40 IoHandle io_handles "IO_HANDLE" {
            id: IoHandleRef as own(), name: StringRef, file: IoFileRef, paradigm: IoParadigmRef,
            flags: IoHandleFlags, comm: CommRef, parent: IoHandleRef
        } "{id}\tName: {name}, File: {file}, I/O Paradigm: {paradigm}, Flags: {flags}, \
           Communicator: {comm}, Parent: {parent}";
        41 IoPreCreatedHandleState io_pre_created_handle_states "IO_PRE_CREATED_HANDLE_STATE"
            { handle: IoHandleRef, mode: IoAccessMode, status: IoStatusFlags }
            "\tHandle: {handle}, Access Mode: {mode}, Status Flags: {status}";
        42 CallpathParameter callpath_parameters "CALLPATH_PARAMETER"
            { callpath: CallpathRef, parameter: ParameterRef, value: Value as typed() }
            "\tCallpath: {callpath}, Parameter: {parameter}, {value}";
        /// Shares its ids with `Comm`.
        43 InterComm inter_comms "INTER_COMM" {
            id: CommRef as own(), name: StringRef, group_a: GroupRef, group_b: GroupRef,
            common: CommRef, flags: CommFlags
        } "{id}\tname: {name}, Group A: {group_a}, Group B: {group_b}, \
           Common Communicator: {common}, Flags: {flags}";
    }};
}

pub(crate) use definition_table;

//! Every kind of definition, with two of each kind that a location can renumber.

use otf2::{definitions as d, *};

use super::LOCATIONS;

#[rustfmt::skip]
pub fn all() -> Vec<Definition> {
    let mut all: Vec<Definition> = Vec::new();
    macro_rules! define {
        ($($name:ident $fields:tt)*) => { $(all.push(d::$name $fields.into());)* };
    }
    let texts = ["", "größe", "/src/solve.c", "a \"quoted\"\tname", "unit", &"long".repeat(100)];
    let [empty, name, file, odd, unit, long] = [0, 1, 2, 3, 4, 5].map(StringRef);
    let (mpi, node, world) = (Paradigm::MPI, SystemTreeNodeRef(1), CommRef(0));
    define! { ClockProperties { ticks_per_second: 2_500_000_000, start: 700, length: 9000, date: 1_700_000_000_000_000_042 } }
    for (id, text) in (0..).map(StringRef).zip(texts) {
        define! { Text { id, text: text.into() } }
    }
    for id in 6..40 {
        define! { Text { id: StringRef(id), text: format!("name {id}") } }
    }
    for (id, attribute) in (0..).zip(super::attributes()) {
        define! { Attribute { id: attribute.id, name: StringRef(6 + id), kind: attribute.value.kind(), description: odd } }
    }
    define! {
        Paradigm { paradigm: mpi, name, class: ParadigmClass::PROCESS }
        ParadigmProperty { paradigm: mpi, property: ParadigmProperty::COMM_NAME_TEMPLATE, value: Value::String(unit) }
        ParadigmProperty { paradigm: mpi, property: ParadigmProperty::RMA_ONLY, value: Value::U8(1) }
        IoParadigm { id: IoParadigmRef(0), identification: unit, name, class: IoParadigmClass::PARALLEL, flags: IoParadigmFlags::OS, properties: vec![(IoParadigmProperty::VERSION, Value::String(odd))] }
        IoParadigm { id: IoParadigmRef(1), identification: odd, name: unit, class: IoParadigmClass::SERIAL, flags: IoParadigmFlags::NONE, properties: vec![] }
        SystemTreeNode { id: SystemTreeNodeRef(0), name, class: unit, parent: SystemTreeNodeRef::UNDEFINED }
        SystemTreeNode { id: node, name: odd, class: name, parent: SystemTreeNodeRef(0) }
        SystemTreeNodeDomain { node, domain: SystemTreeDomain::SHARED_MEMORY }
        SystemTreeNodeProperty { node, name, value: Value::F64(1234567.0) }
        LocationGroup { id: LocationGroupRef(0), name, kind: LocationGroupType::PROCESS, parent: node, creator: LocationGroupRef::UNDEFINED }
        LocationGroup { id: LocationGroupRef(1), name: unit, kind: LocationGroupType::ACCELERATOR, parent: node, creator: LocationGroupRef(0) }
        LocationGroupProperty { group: LocationGroupRef(1), name, value: Value::I64(-7) }
        Location { id: LOCATIONS[0], name, kind: LocationType::CPU_THREAD, events: 300, group: LocationGroupRef(0) }
        Location { id: LOCATIONS[1], name: unit, kind: LocationType::ACCELERATOR_STREAM, events: 70_000, group: LocationGroupRef(1) }
        LocationProperty { location: LOCATIONS[1], name, value: Value::String(long) }
        Region { id: RegionRef(0), name, description: odd, file, begin_line: 3, end_line: 70_000, canonical_name: long, role: RegionRole::FUNCTION, paradigm: Paradigm::COMPILER, flags: RegionFlags::NONE }
        Region { id: RegionRef(1), name: odd, description: empty, file: StringRef::UNDEFINED, begin_line: 0, end_line: 0, canonical_name: unit, role: RegionRole::FILE_IO_METADATA, paradigm: mpi, flags: RegionFlags::DYNAMIC | RegionFlags::PHASE }
        Callsite { id: CallsiteRef(0), file, line: 12, entered: RegionRef(1), left: RegionRef(0) }
        Parameter { id: ParameterRef(0), name, kind: ParameterType::STRING }
        Parameter { id: ParameterRef(1), name: unit, kind: ParameterType::STRING }
        Parameter { id: ParameterRef(2), name: odd, kind: ParameterType::INT64 }
        Parameter { id: ParameterRef(3), name: file, kind: ParameterType::UINT64 }
        Callpath { id: CallpathRef(0), parent: CallpathRef::UNDEFINED, region: RegionRef(0) }
        Callpath { id: CallpathRef(1), parent: CallpathRef(0), region: RegionRef(1) }
        CallpathParameter { callpath: CallpathRef(1), parameter: ParameterRef(3), value: Value::U64(9) }
    }
    let groups = [
        (GroupType::COMM_LOCATIONS, LOCATIONS.map(u64::from).to_vec()),
        (GroupType::COMM_GROUP, vec![0, 1]),
        (GroupType::COMM_GROUP, vec![1, 0]),
        (GroupType::COMM_GROUP, vec![0]),
        (GroupType::COMM_GROUP, vec![1]),
        (GroupType::COMM_SELF, vec![]),
        (GroupType::REGIONS, vec![1]),
    ];
    for (id, (kind, members)) in (0..).zip(groups) {
        define! { Group { id: GroupRef(id), name: StringRef(6 + id), members, kind, paradigm: mpi, flags: GroupFlags::NONE } }
    }
    for (id, value_type) in (0..).zip([Type::UINT64, Type::INT64, Type::DOUBLE]) {
        define! { MetricMember { id: MetricMemberRef(id), name: StringRef(6 + id), description: odd, kind: MetricType::RUSAGE, mode: MetricMode::ABSOLUTE_NEXT, value_type, base: Base::DECIMAL, exponent: -9, unit } }
    }
    define! {
        Comm { id: world, name, group: GroupRef(1), parent: CommRef::UNDEFINED, flags: CommFlags::CREATE_DESTROY_EVENTS }
        Comm { id: CommRef(1), name: unit, group: GroupRef(2), parent: world, flags: CommFlags::NONE }
        InterComm { id: CommRef(2), name: odd, group_a: GroupRef(3), group_b: GroupRef(4), common: world, flags: CommFlags::NONE }
        Comm { id: CommRef(3), name: empty, group: GroupRef(5), parent: CommRef::UNDEFINED, flags: CommFlags::NONE }
        RmaWin { id: RmaWinRef(0), name, comm: world, flags: RmaWinFlags::CREATE_DESTROY_EVENTS }
        RmaWin { id: RmaWinRef(1), name: unit, comm: CommRef(1), flags: RmaWinFlags::NONE }
        MetricClass { id: MetricRef(0), members: [0, 1, 2].map(MetricMemberRef).to_vec(), occurrence: MetricOccurrence::ASYNCHRONOUS, recorder_kind: RecorderKind::CPU }
        MetricInstance { id: MetricRef(1), class: MetricRef(0), recorder: LOCATIONS[1], scope_kind: MetricScope::SYSTEM_TREE_NODE, scope: 1 }
        MetricClassRecorder { metric: MetricRef(0), recorder: LOCATIONS[0] }
        CartDimension { id: CartDimensionRef(0), name, size: 2, periodic: CartPeriodicity::TRUE }
        CartDimension { id: CartDimensionRef(1), name: unit, size: 1, periodic: CartPeriodicity::FALSE }
        CartTopology { id: CartTopologyRef(0), name, comm: CommRef(1), dimensions: [0, 1].map(CartDimensionRef).to_vec() }
        CartCoordinate { topology: CartTopologyRef(0), rank: 1, coordinates: vec![1, 0] }
        SourceCodeLocation { id: SourceCodeLocationRef(0), file, line: 14 }
        SourceCodeLocation { id: SourceCodeLocationRef(1), file: name, line: 15 }
        CallingContext { id: CallingContextRef(0), region: RegionRef(0), source: SourceCodeLocationRef::UNDEFINED, parent: CallingContextRef::UNDEFINED }
        CallingContext { id: CallingContextRef(1), region: RegionRef(1), source: SourceCodeLocationRef(0), parent: CallingContextRef(0) }
        CallingContextProperty { context: CallingContextRef(1), name, value: Value::U64(0x40_1000) }
        InterruptGenerator { id: InterruptGeneratorRef(0), name, mode: InterruptGeneratorMode::TIME, base: Base::DECIMAL, exponent: -6, period: 10_000 }
        InterruptGenerator { id: InterruptGeneratorRef(1), name: unit, mode: InterruptGeneratorMode::COUNT, base: Base::BINARY, exponent: 0, period: 7 }
        IoRegularFile { id: IoFileRef(0), name: file, scope: node }
        IoDirectory { id: IoFileRef(1), name, scope: node }
        IoFileProperty { file: IoFileRef(0), name, value: Value::F32(0.000_012_5) }
        IoHandle { id: IoHandleRef(0), name, file: IoFileRef::UNDEFINED, paradigm: IoParadigmRef(1), flags: IoHandleFlags::PRE_CREATED, comm: CommRef::UNDEFINED, parent: IoHandleRef::UNDEFINED }
        IoHandle { id: IoHandleRef(1), name: empty, file: IoFileRef(0), paradigm: IoParadigmRef(0), flags: IoHandleFlags::NONE, comm: world, parent: IoHandleRef(0) }
        IoPreCreatedHandleState { handle: IoHandleRef(0), mode: IoAccessMode::WRITE_ONLY, status: IoStatusFlags::APPEND }
    }
    all
}

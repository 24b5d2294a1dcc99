//! The definitions of counters, and of the metrics whose values the program gives.

use otf2::definitions::{MetricClass, MetricInstance, MetricMember};
use otf2::{
    Base, LocationRef, MetricMemberRef, MetricMode, MetricOccurrence, MetricRef, MetricScope,
    MetricType, RecorderKind, Type,
};
use rustc_hash::FxHashMap;
use scorep_model::{
    Counter, CounterSet, Metric, Mode, Number, Origin, Scope, Span, Timing, location_id,
};

use super::catalogue::Catalogue;
use super::system::{MACHINE, System};

#[derive(Default)]
pub struct Metrics {
    member_count: u32,
    /// Of classes and instances, which share their ids.
    metric_count: u32,
    counters: FxHashMap<Counter, MetricMemberRef>,
    /// The classes that only instances use.
    abstract_classes: FxHashMap<(Vec<Counter>, Timing), MetricRef>,
}

impl Metrics {
    pub fn define_gauge(&mut self, catalogue: &mut Catalogue, metric: &Metric) -> MetricRef {
        let counter = Counter {
            mode: Mode::Absolute(Span::Point),
            number: metric.value_type.number(),
            unit: metric.unit.clone(),
            ..Counter::total(Origin::Other, &metric.name, &metric.description)
        };
        let member = self.define_member(catalogue, &counter, MetricType::USER);
        self.define_class(catalogue, vec![member], Timing::AnyTime, RecorderKind::CPU)
    }

    /// `rank` is that of the process with the records.
    pub fn define_counters(
        &mut self,
        catalogue: &mut Catalogue,
        set: &CounterSet,
        system: &System,
        rank: Option<u32>,
    ) -> MetricRef {
        let members = set.members.iter().map(|it| self.counter(catalogue, it)).collect();
        let (Some(recorder), Some((process, host))) = (set.recorder, system.places.get(&rank))
        else {
            return self.define_class(catalogue, members, set.timing, RecorderKind::CPU);
        };
        let key = (set.members.clone(), set.timing);
        let class = self.abstract_classes.get(&key).copied().unwrap_or_else(|| {
            self.define_class(catalogue, members, set.timing, RecorderKind::ABSTRACT)
        });
        self.abstract_classes.insert(key, class);
        let (scope_kind, scope) = match set.scope {
            Scope::OwnThread => (MetricScope::LOCATION, location_id(rank, recorder)),
            Scope::Thread(index) => (MetricScope::LOCATION, location_id(rank, index)),
            Scope::Process => (MetricScope::LOCATION_GROUP, process.0.into()),
            Scope::Host => (MetricScope::SYSTEM_TREE_NODE, host.0.into()),
            Scope::Machine => (MetricScope::SYSTEM_TREE_NODE, MACHINE.0.into()),
        };
        let (id, recorder) = (self.next_metric(), LocationRef(location_id(rank, recorder)));
        catalogue.add(MetricInstance { id, class, recorder, scope_kind, scope });
        id
    }

    fn counter(&mut self, catalogue: &mut Catalogue, counter: &Counter) -> MetricMemberRef {
        let kind = match counter.origin {
            Origin::Papi => MetricType::PAPI,
            Origin::Rusage => MetricType::RUSAGE,
            Origin::Other => MetricType::OTHER,
        };
        let known = self.counters.get(counter).copied();
        let id = known.unwrap_or_else(|| self.define_member(catalogue, counter, kind));
        self.counters.insert(counter.clone(), id);
        id
    }

    fn define_member(
        &mut self,
        catalogue: &mut Catalogue,
        counter: &Counter,
        kind: MetricType,
    ) -> MetricMemberRef {
        let id = MetricMemberRef(self.member_count);
        self.member_count += 1;
        let member = MetricMember {
            id,
            name: catalogue.string(&counter.name),
            description: catalogue.string(&counter.description),
            kind,
            mode: mode(counter.mode),
            value_type: match counter.number {
                Number::Unsigned => Type::UINT64,
                Number::Signed => Type::INT64,
                Number::Real => Type::DOUBLE,
            },
            base: if counter.is_binary { Base::BINARY } else { Base::DECIMAL },
            exponent: counter.exponent,
            unit: catalogue.string(&counter.unit),
        };
        catalogue.add(member);
        id
    }

    fn define_class(
        &mut self,
        catalogue: &mut Catalogue,
        members: Vec<MetricMemberRef>,
        timing: Timing,
        recorder_kind: RecorderKind,
    ) -> MetricRef {
        let occurrence = match timing {
            Timing::EveryEvent => MetricOccurrence::SYNCHRONOUS_STRICT,
            Timing::SomeEvents => MetricOccurrence::SYNCHRONOUS,
            Timing::AnyTime => MetricOccurrence::ASYNCHRONOUS,
        };
        let id = self.next_metric();
        catalogue.add(MetricClass { id, members, occurrence, recorder_kind });
        id
    }

    fn next_metric(&mut self) -> MetricRef {
        self.metric_count += 1;
        MetricRef(self.metric_count - 1)
    }
}

fn mode(mode: Mode) -> MetricMode {
    match mode {
        Mode::Total => MetricMode::ACCUMULATED_START,
        Mode::Increment(Span::Point) => MetricMode::ACCUMULATED_POINT,
        Mode::Increment(Span::SinceLast) => MetricMode::ACCUMULATED_LAST,
        Mode::Increment(Span::UntilNext) => MetricMode::ACCUMULATED_NEXT,
        Mode::Absolute(Span::Point) => MetricMode::ABSOLUTE_POINT,
        Mode::Absolute(Span::SinceLast) => MetricMode::ABSOLUTE_LAST,
        Mode::Absolute(Span::UntilNext) => MetricMode::ABSOLUTE_NEXT,
        Mode::Relative(Span::Point) => MetricMode::RELATIVE_POINT,
        Mode::Relative(Span::SinceLast) => MetricMode::RELATIVE_LAST,
        Mode::Relative(Span::UntilNext) => MetricMode::RELATIVE_NEXT,
    }
}

//! The definitions of what a program marks itself: metrics, groups of regions and topologies.

use std::collections::BTreeMap;

use otf2::definitions::{CartCoordinate, CartDimension, CartTopology, MetricClass, MetricMember};
use otf2::{
    Base, CartDimensionRef, CartPeriodicity, CartTopologyRef, GroupType, MetricMemberRef,
    MetricMode, MetricOccurrence, MetricRef, MetricType, RecorderKind, Type,
};
use scorep_model::{Metric, Paradigm, ValueType, location_id};

use super::catalogue::Catalogue;
use super::communicators::Communicators;
use super::table::TracedProcess;
use crate::regions::JobRegion;
use crate::topologies;

/// A class with one member, both of that `id`.
pub fn define_gauge(catalogue: &mut Catalogue, id: u32, metric: &Metric) {
    let member = MetricMember {
        id: MetricMemberRef(id),
        name: catalogue.string(&metric.name),
        description: catalogue.string(&metric.description),
        kind: MetricType::USER,
        mode: MetricMode::ABSOLUTE_POINT,
        value_type: match metric.value_type {
            ValueType::Count => Type::UINT64,
            ValueType::SignedCount => Type::INT64,
            ValueType::Real | ValueType::Peak => Type::DOUBLE,
        },
        base: Base::DECIMAL,
        exponent: 0,
        unit: catalogue.string(&metric.unit),
    };
    catalogue.add(member);
    catalogue.add(MetricClass {
        id: MetricRef(id),
        members: vec![MetricMemberRef(id)],
        occurrence: MetricOccurrence::ASYNCHRONOUS,
        recorder_kind: RecorderKind::CPU,
    });
}

pub fn define_groups(catalogue: &mut Catalogue, groups: &mut Communicators, regions: &[JobRegion]) {
    let mut members = BTreeMap::<_, Vec<u64>>::new();
    for (id, region) in (0..).zip(regions) {
        region.group.iter().for_each(|group| members.entry(group).or_default().push(id));
    }
    for (name, members) in members {
        groups.group(catalogue, name, Paradigm::User, GroupType::REGIONS, members);
    }
}

pub fn define_topologies(
    catalogue: &mut Catalogue,
    communicators: &mut Communicators,
    processes: &[TracedProcess],
) {
    let joined = topologies::join(processes.iter().map(|traced| {
        let threads = traced.locations.iter();
        let threads = threads.map(|it| (location_id(traced.process.rank, it.index), &it.kind));
        (&traced.topologies[..], threads)
    }));
    let mut dimension_count = 0;
    for (id, topology) in (0..).map(CartTopologyRef).zip(joined) {
        let mut dimensions = Vec::new();
        for dimension in topology.dimensions {
            let (id, name) = (CartDimensionRef(dimension_count), catalogue.string(&dimension.name));
            let periodic =
                if dimension.is_periodic { CartPeriodicity::TRUE } else { CartPeriodicity::FALSE };
            catalogue.add(CartDimension { id, name, size: dimension.size, periodic });
            dimensions.push(id);
            dimension_count += 1;
        }
        let threads = topology.places.iter().map(|&(thread, _)| thread);
        let comm = communicators.define_threads(catalogue, topology.name, Paradigm::User, threads);
        let name = catalogue.string(topology.name);
        catalogue.add(CartTopology { id, name, comm, dimensions });
        for (rank, (_, position)) in (0..).zip(topology.places) {
            catalogue.add(CartCoordinate { topology: id, rank, coordinates: position.into() });
        }
    }
}

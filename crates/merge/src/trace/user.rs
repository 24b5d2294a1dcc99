//! The definitions of what a program marks itself: groups of regions and topologies.

use std::collections::BTreeMap;

use otf2::definitions::{CartCoordinate, CartDimension, CartTopology};
use otf2::{CartDimensionRef, CartPeriodicity, CartTopologyRef, GroupType};
use scorep_model::{Paradigm, location_id};

use super::catalogue::Catalogue;
use super::communicators::Communicators;
use super::table::TracedProcess;
use crate::regions::JobRegion;
use crate::topologies;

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

//! GPU streams: locations whose events an adapter learns of afterwards, with their times.
//!
//! Any thread may record. A stream's own lock comes before that of its location.

use std::sync::{LazyLock, Mutex};

use otf2::{ParameterRef, RmaWinRef};
use rustc_hash::FxHashMap;
use scorep_model::{
    Definition, DefinitionId, Paradigm, Parameter, ParameterType, ParameterValue, RegionId, Role,
    StreamName, ThreadKind,
};

use crate::location::{self, Location};
use crate::metrics::{BYTES_GET, BYTES_PUT};
use crate::trace::{self, Tracer};
use crate::{Caller, Event, Record, StaticRegion, contain, lock, session, variants};

static KERNELS: StaticRegion =
    StaticRegion::new("KERNELS", "KERNELS", Paradigm::Cuda, Role::Artificial);

/// A region's further sets of parameters share one call path on a stream.
const MAX_VARIANTS: usize = 32;

/// Something that occupied a stream.
pub struct Activity<'a> {
    pub region: RegionId,
    /// On the host's clock.
    pub start: u64,
    pub end: u64,
    pub launcher: Option<Caller>,
    pub parameters: &'a [(&'static str, u64)],
    pub transfer: Option<Transfer>,
}

#[derive(Clone, Copy)]
pub struct Transfer {
    pub direction: Direction,
    pub bytes: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    ToDevice,
    ToHost,
    OnDevice,
}

#[derive(Clone, Copy)]
pub struct Stream(&'static Mutex<State>);

struct State {
    location: &'static Location,
    variants: FxHashMap<RegionId, Vec<Variant>>,
    parameters: FxHashMap<&'static str, ParameterRef>,
    transfers: u64,
}

struct Variant {
    parameters: Vec<(&'static str, u64)>,
    id: RegionId,
}

impl Stream {
    /// Gives the same stream for the same numbers. Call it within [`contain`].
    pub fn open(context: u32, device: u32, stream: u32) -> Self {
        static OPEN: LazyLock<Mutex<FxHashMap<StreamName, Stream>>> = LazyLock::new(Mutex::default);
        *lock(&OPEN).entry(StreamName { context, device, stream }).or_insert_with_key(|&name| {
            Self(Box::leak(Box::new(Mutex::new(State {
                location: location::create(ThreadKind::Stream(name)),
                variants: FxHashMap::default(),
                parameters: FxHashMap::default(),
                transfers: 0,
            }))))
        })
    }

    /// The trace moves an activity that starts before the previous one's end; the profile does not.
    pub fn record(self, activity: Activity) {
        let is_recorded =
            activity.launcher.map_or_else(crate::recording::is_on, |it| it.is_recorded);
        if session::is_running() && is_recorded {
            contain(|| lock(self.0).record(&activity));
        }
    }
}

impl State {
    fn record(&mut self, activity: &Activity) {
        let (node, mut recorder) = (self.variant(activity), self.location.lock());
        let (tree, tracer) = recorder.consumers();
        let launch_path = activity.launcher.map_or(&[][..], |caller| caller.path);
        tree.begin_graft(&[&[KERNELS.id()], launch_path].concat());
        tree.enter(node);
        if let Some(Transfer { direction, bytes }) = activity.transfer {
            let metric = if direction == Direction::ToHost { &BYTES_PUT } else { &BYTES_GET };
            if let Event::Amount { metric, bits } = metric.amount(bytes) {
                tree.add_amount(metric, bits);
            }
        }
        tree.leave(activity.end.saturating_sub(activity.start));
        tree.end_graft();
        tracer.into_iter().for_each(|tracer| self.trace(tracer, activity));
    }

    fn variant(&mut self, &Activity { region, parameters, .. }: &Activity) -> RegionId {
        if parameters.is_empty() {
            return region;
        }
        let known = self.variants.entry(region).or_default();
        match known.iter().find(|variant| variant.parameters == parameters) {
            Some(variant) => variant.id,
            None if known.len() >= MAX_VARIANTS => region,
            None => {
                let parameter = |&(name, value): &(&str, u64)| Parameter {
                    name: name.into(),
                    value: ParameterValue::Unsigned(value),
                };
                let id = variants::define(region, parameters.iter().map(parameter).collect());
                known.push(Variant { parameters: parameters.into(), id });
                id
            }
        }
    }

    fn trace(&mut self, tracer: &mut Tracer, activity: &Activity) {
        let earliest = tracer.last_time().max(session::start_time());
        let start = activity.start.max(earliest);
        let end = activity.end.max(start);
        tracer.enter(start, activity.region);
        for &(name, value) in activity.parameters {
            let define =
                || trace::define(Definition::Parameter(name.into(), ParameterType::Unsigned));
            let parameter =
                *self.parameters.entry(name).or_insert_with(|| ParameterRef(define().0));
            tracer.record(start, Record::ParameterUnsignedInt { parameter, value });
        }
        if let Some(Transfer { direction, bytes }) = activity.transfer {
            let host = activity.launcher.map_or(0, |caller| caller.location);
            let own = self.location.index;
            rank_in_window(own);
            let (window, remote) =
                rank_in_window(if direction == Direction::OnDevice { own } else { host });
            self.transfers += 1;
            let matching = u64::from(own) << 40 | self.transfers;
            tracer.record(
                start,
                match direction {
                    Direction::ToHost => Record::RmaPut { window, remote, bytes, matching },
                    _ => Record::RmaGet { window, remote, bytes, matching },
                },
            );
            tracer.record(end, Record::RmaOpCompleteBlocking { window, matching });
        }
        tracer.leave(end, activity.region);
        // Writing held up a thread of the adapter, not the stream.
        tracer.show_stall(false);
    }
}

/// Makes the location a member of the process's one window, unless it is.
fn rank_in_window(location: u32) -> (RmaWinRef, u32) {
    static WINDOW: LazyLock<DefinitionId> =
        LazyLock::new(|| trace::define(Definition::DeviceWindow(Vec::new())));
    let mut rank = 0;
    trace::redefine(*WINDOW, |definition| {
        let Definition::DeviceWindow(members) = definition else { return };
        rank = members.iter().position(|&member| member == location).unwrap_or_else(|| {
            members.push(location);
            members.len() - 1
        });
    });
    (RmaWinRef(WINDOW.0), rank as u32)
}

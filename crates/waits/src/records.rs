//! What the stages tell each other, and in which order they read it. Times are ticks.

use crate::Metric;
use crate::spill::{Route, Sink, Wire, codes, wire};

/// A call path. It is a hash of its regions, so all threads and ranks agree on it without a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PathId(u64);

impl PathId {
    pub(crate) const ROOT: Self = Self(0);

    /// Each step is a bijection, so siblings never collide, and others with a chance of 2⁻⁶⁴.
    #[inline(always)]
    pub(crate) fn child(self, region: u32) -> Self {
        let mut hash =
            self.0.wrapping_add((u64::from(region) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(hash ^ (hash >> 31))
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}

impl Wire for PathId {
    #[inline(always)]
    fn put(&self, out: &mut impl Sink) {
        self.0.put(out);
    }

    #[inline(always)]
    fn get(input: &mut &[u8]) -> Option<Self> {
        u64::get(input).map(Self)
    }
}

wire! {
    /// A location, and one of its points: the events at which it may meet another, counted from 1.
    #[derive(Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Place {
        bits: u64,
    }
}

impl Place {
    pub const NONE: Self = Self { bits: u64::MAX };
    pub const MOST_LOCATIONS: usize = (1 << 24) - 1;

    pub fn start_of(location: u32) -> Self {
        Self { bits: u64::from(location) << 40 }
    }

    pub fn next(self) -> Self {
        Self { bits: self.bits + 1 }
    }

    pub fn location(self) -> u32 {
        (self.bits >> 40) as u32
    }

    pub fn route(self) -> Route {
        Route::Location(self.location())
    }
}

/// Ticks by call path.
pub(crate) type Times = Vec<(PathId, u64)>;

/// Makes each type a [`Record`](crate::spill::Record) with this key and this route.
macro_rules! sorted {
    ($($type:ty: |$it:ident| -> $key_type:ty { $key:expr } to $route:expr;)*) => {$(
        impl $crate::spill::Record for $type {
            type Key = $key_type;

            #[inline(always)]
            fn key(&self) -> Self::Key {
                let $it = self;
                $key
            }

            #[inline(always)]
            fn route(&self) -> $crate::spill::Route {
                #[allow(unused_variables, reason = "some routes are fixed")]
                let $it = self;
                $route
            }
        }
    )*};
}
pub(crate) use sorted;

pub(crate) fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

codes! {
    /// The kinds of operation that all members of a group take part in.
    enum Pattern {
        /// Only some members depend on each other, and the trace does not say which.
        Unknown,
        Barrier,
        AllToAll,
        /// An all-to-all in which some pairs may exchange nothing.
        Sparse,
        Broadcast,
        Reduce,
        Scan,
        Init,
        Finalize,
        Create,
        Fence,
        Free,
        ExplicitBarrier,
        ImplicitBarrier,
    }

    /// Operations are counted within their series and its subject.
    enum Series {
        Blocking,
        NonBlocking,
        Window,
        World,
        Team,
    }

    enum Step {
        Send,
        Receive,
        Collective,
        Done,
        Cancelled,
    }

    /// The moments in the life of a created thread.
    enum Moment {
        Create,
        Begin,
        End,
        Join,
    }

    /// How a wait is charged to its cause.
    enum Link {
        /// The stage that found the wait has seen to it.
        Settled,
        /// The two locations meet, so the critical path and later costs lead across.
        Meeting,
        /// The cause is charged as for a meeting, but nothing leads across.
        Aside,
        /// The call path of the cause gets all of it.
        Holder,
    }

    /// With whom a location is level after a point.
    enum Scope {
        Nobody,
        Location,
        Group,
        World,
        Team,
        OutermostTeam,
    }
}

wire! {
    /// A point, and the call around it.
    #[derive(Copy)]
    struct Call {
        place: Place,
        path: PathId,
        enter: u64,
        leave: u64,
    }

    /// Where a location spent its time from the previous point to the call of this one.
    struct Stretch {
        place: Place,
        times: Times,
    }

    /// A master tells a worker of a team.
    struct Fork {
        worker: u32,
        team: u32,
        /// From the fork to the join, under the master's call path.
        span: Call,
    }

    /// Processes, and what else MPI matches messages by.
    #[derive(Copy, PartialEq)]
    struct Channel {
        receiver: u32,
        sender: u32,
        comm: u32,
        tag: u32,
    }

    /// A send or a receive.
    #[derive(Copy)]
    struct Transfer {
        channel: Channel,
        is_send: bool,
        /// Whether `end` is a call that waits for the partner.
        blocks: bool,
        posted: u64,
        done: u64,
        bytes: u64,
        start: Call,
        end: Call,
    }

    /// A process's or thread's role in a collective operation.
    #[derive(Copy)]
    struct Role {
        pattern: Pattern,
        /// The communicator, window or fork.
        subject: u64,
        /// The members' group or team; `u32::MAX` on an inter-communicator.
        group: u32,
        size: u32,
        rank: u32,
        second_side: bool,
        is_root: bool,
        sends: bool,
        receives: bool,
    }

    struct Member {
        series: Series,
        sequence: u64,
        role: Role,
        begin: u64,
        end: u64,
        blocks: bool,
        /// Where it joined and where it waits, which differ for a non-blocking operation.
        start: Call,
        call: Call,
        /// In a team: its wait between tasks before `begin`, and whether it is in no other team.
        idle: u64,
        outermost: bool,
        /// At a fence: each target's rank, and the end of the last access to it.
        accesses: Vec<(u32, u64)>,
    }

    /// A member whose `sequence` only the whole process can tell.
    struct Unnumbered {
        process: u32,
        member: Member,
    }

    /// The start or the end of a request.
    #[derive(Copy)]
    struct Half {
        process: u32,
        request: u64,
        step: Step,
        time: u64,
        call: Call,
        blocks: bool,
        channel: Channel,
        bytes: u64,
        role: Role,
    }

    /// An acquisition, or a release at `call.leave`.
    #[derive(Copy)]
    struct LockUse {
        process: u32,
        lock: u64,
        order: u32,
        is_release: bool,
        metric: Metric,
        call: Call,
    }

    struct Life {
        contingent: u32,
        sequence: u64,
        moment: Moment,
        call: Call,
    }

    /// One process's use of a window, or its exposure of it, with one partner.
    struct Epoch {
        window: u32,
        target: u32,
        /// `u32::MAX` under a lock, where all origins compete.
        origin: u32,
        is_exposure: bool,
        is_exclusive: bool,
        open: Call,
        /// The longest access or flush, if any, and which of the two it is.
        longest: Call,
        longest_is_access: bool,
        last_access: u64,
        close: Call,
    }

    /// A call that may wait for a process's GPU or MPI library, or what keeps that busy.
    #[derive(Copy)]
    struct Overlap {
        process: u32,
        on_device: bool,
        is_waiter: bool,
        metric: Metric,
        call: Call,
    }

    /// A wait, unless the call has a longer one.
    #[derive(Copy)]
    struct Verdict {
        metric: Metric,
        call: Call,
        until: u64,
        ticks: u64,
        /// A further value of the same call, such as its completion time.
        extra: (Metric, u64),
        link: Link,
        cause: Call,
        /// Of a message.
        sent: u64,
        is_empty: bool,
    }

    /// A received message, for finding those that came in the wrong order.
    struct Arrival {
        place: Place,
        sent: u64,
        sender: u32,
    }

    /// A point at which a location meets others, or has waited for one.
    #[derive(Copy)]
    struct Meeting {
        place: Place,
        path: PathId,
        scope: Scope,
        /// The location, group or team.
        partner: u32,
        /// How much of the call lies before the moment at which the partners are level.
        before: u64,
        /// The wait that the critical path avoids, and that passes later costs on.
        wait: u64,
        /// The wait to charge to `cause`.
        claim: u64,
        metric: Metric,
        until: u64,
        cause: Place,
        /// Whether the critical path leaves the location here. Without a cause it starts here.
        diverts: bool,
        /// How many threads had nothing to do since the last team.
        idle_threads: u32,
    }

    /// A term of a value.
    struct Amount {
        location: u32,
        metric: Metric,
        path: PathId,
        value: u64,
    }
}

impl Meeting {
    pub fn at(call: &Call, scope: Scope, partner: u32, before: u64) -> Self {
        let Call { place, path, enter: until, .. } = *call;
        Self { place, path, scope, partner, before, until, cause: Place::NONE, ..Self::default() }
    }
}

impl Call {
    pub fn ticks(&self) -> u64 {
        self.leave.saturating_sub(self.enter)
    }

    /// How much of the call lies before `time`.
    pub fn before(&self, time: u64) -> u64 {
        time.min(self.leave).saturating_sub(self.enter)
    }
}

impl Verdict {
    /// `call` waits until `time`, or for as long as it lasts.
    pub fn new(metric: Metric, call: &Call, time: u64, link: Link, cause: &Call) -> Self {
        let (until, ticks) = (time.min(call.leave), call.before(time));
        Self { metric, call: *call, until, ticks, link, cause: *cause, ..Self::default() }
    }
}

impl Channel {
    fn key(&self) -> (u64, u64) {
        (pair(self.receiver, self.sender), pair(self.comm, self.tag))
    }
}

impl Epoch {
    pub const ANY_ORIGIN: u32 = u32::MAX;
}

impl Overlap {
    /// A device's work counts when it ends, and all else when it starts.
    pub fn time(&self) -> u64 {
        if self.on_device && !self.is_waiter { self.call.leave } else { self.call.enter }
    }
}

sorted! {
    Stretch: |it| -> Place { it.place } to it.place.route();
    Fork: |it| -> (u32, u64, Place) { (it.worker, it.span.enter, it.span.place) }
        to Route::Location(it.worker);
    Transfer: |it| -> ((u64, u64), u64, Place) { (it.channel.key(), it.posted, it.start.place) }
        to Route::Spread(pair(it.channel.sender, it.channel.receiver));
    Member: |it| -> (Series, u64, u64, Place) { (it.series, it.role.subject, it.sequence, it.call.place) }
        to Route::Spread(it.role.subject.rotate_left(20) ^ (it.sequence / 16));
    Unnumbered: |it| -> (u32, Series, u64, u64, Place) {
        (it.process, it.member.series, it.member.role.subject, it.member.begin, it.member.start.place)
    } to Route::Spread(it.process.into());
    Half: |it| -> (u32, u64, u64, Step, Place) { (it.process, it.request, it.time, it.step, it.call.place) }
        to Route::Spread(it.process.into());
    LockUse: |it| -> (u32, u64, u32, bool, u64, Place) {
        (it.process, it.lock, it.order, it.is_release, it.call.leave, it.call.place)
    } to Route::Spread(it.lock ^ pair(it.process, 0).rotate_left(8));
    Life: |it| -> (u32, u64, Moment, Place) { (it.contingent, it.sequence, it.moment, it.call.place) }
        to Route::Spread(it.contingent.into());
    Epoch: |it| -> (u64, u32, u64, Place) { (pair(it.window, it.target), it.origin, it.close.leave, it.close.place) }
        to Route::Spread(pair(it.window, it.target));
    Overlap: |it| -> (u32, bool, u64, bool, Place) { (it.process, it.on_device, it.time(), it.is_waiter, it.call.place) }
        to Route::Spread(it.process.into());
    Verdict: |it| -> (Place, Place, Metric) { (it.call.place, it.cause.place, it.metric) } to it.call.place.route();
    Arrival: |it| -> Place { it.place } to it.place.route();
    Meeting: |it| -> (Place, Place, Scope, u32) { (it.place, it.cause, it.scope, it.partner) } to it.place.route();
    Amount: |it| -> u32 { it.location } to Route::Location(it.location);
}

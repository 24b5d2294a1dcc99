//! What a location has done since it was last level with each of its partners.

use std::rc::Rc;

use otf2::GroupRef;
use rustc_hash::FxHashMap;

use crate::Metric;
use crate::catalogue::Catalogue;
use crate::records::*;

/// The state of a [`Log`] at a meeting.
#[derive(Default)]
struct Mark {
    place: Place,
    path: PathId,
    before: u64,
    totals: Vec<i64>,
    waited: u64,
}

/// A call path, and whether the time is that of its waits for the thread's own team.
type Entry = (PathId, bool);

/// Time without waiting, by call path, since the last meeting of all partners.
#[derive(Default)]
struct Log {
    indices: FxHashMap<Entry, usize>,
    paths: Vec<Entry>,
    totals: Vec<i64>,
    waited: u64,
    base: Mark,
    locations: FxHashMap<u32, Rc<Mark>>,
    /// MPI's groups, or OpenMP's teams.
    groups: FxHashMap<u32, Rc<Mark>>,
    /// The latest mark, which all partners of a broadcast's root share.
    latest: Rc<Mark>,
}

#[derive(Default)]
pub(super) struct Interval {
    pub since: Place,
    pub waited: u64,
    pub times: Times,
    /// The part of `waited` that was spent in OpenMP barriers, for a partner outside the team.
    pub barriers: Times,
}

impl Log {
    #[inline]
    fn add(&mut self, path: Entry, ticks: i64) {
        let index = *self.indices.entry(path).or_insert_with(|| {
            self.paths.push(path);
            self.totals.push(0);
            self.paths.len() - 1
        });
        self.totals[index] = self.totals[index].saturating_add(ticks);
    }

    fn restart(&mut self, &Meeting { place, path, before, .. }: &Meeting) {
        self.indices.clear();
        self.paths.clear();
        self.totals.clear();
        self.locations.clear();
        self.groups.clear();
        self.waited = 0;
        self.base = Mark { place, path, before, totals: Vec::new(), waited: 0 };
    }

    fn mark(&mut self, &Meeting { place, path, before, wait, .. }: &Meeting) -> Rc<Mark> {
        if self.latest.place != place || wait > 0 {
            self.latest = Rc::new(Mark {
                place,
                path,
                before,
                totals: self.totals.clone(),
                waited: self.waited,
            });
        }
        self.latest.clone()
    }

    fn since(&self, mark: &Mark, interval: &mut Interval) {
        (interval.since, interval.waited) = (mark.place, self.waited - mark.waited);
        interval.times.clear();
        interval.barriers.clear();
        for (index, (&(path, is_wait), &total)) in self.paths.iter().zip(&self.totals).enumerate() {
            let before = if path == mark.path && !is_wait { mark.before as i64 } else { 0 };
            let ticks = total
                .saturating_sub(mark.totals.get(index).copied().unwrap_or(0))
                .saturating_sub(before);
            if ticks > 0 {
                let times = if is_wait { &mut interval.barriers } else { &mut interval.times };
                times.push((path, ticks as u64));
            }
        }
    }
}

/// Processes and the threads of a team meet independently of each other, so there are two logs.
pub(super) struct History<'a> {
    catalogue: &'a Catalogue,
    partners: Log,
    teams: Log,
}

impl<'a> History<'a> {
    pub fn new(catalogue: &'a Catalogue, location: u32) -> Self {
        let log = || Log {
            base: Mark { place: Place::start_of(location), ..Mark::default() },
            ..Log::default()
        };
        Self { catalogue, partners: log(), teams: log() }
    }

    #[inline]
    fn add(&mut self, path: PathId, ticks: i64) {
        self.partners.add((path, false), ticks);
        if self.catalogue.has_teams() {
            self.teams.add((path, false), ticks);
        }
    }

    pub fn spend(&mut self, times: &Times) {
        times.iter().for_each(|&(path, ticks)| self.add(path, ticks as i64));
    }

    pub fn meet(&mut self, meeting: &Meeting) {
        if meeting.wait > 0 {
            self.add(meeting.path, (meeting.wait as i64).wrapping_neg());
            self.partners.waited += meeting.wait;
            self.teams.waited += meeting.wait;
            if matches!(meeting.metric, Metric::ExplicitBarrierWait | Metric::ImplicitBarrierWait) {
                self.partners.add((meeting.path, true), meeting.wait as i64);
            }
        }
        match meeting.scope {
            Scope::Nobody => {}
            Scope::World => self.partners.restart(meeting),
            Scope::OutermostTeam => self.teams.restart(meeting),
            Scope::Location => {
                let mark = self.partners.mark(meeting);
                self.partners.locations.insert(meeting.partner, mark);
            }
            Scope::Group | Scope::Team => {
                let log =
                    if meeting.scope == Scope::Team { &mut self.teams } else { &mut self.partners };
                let mark = log.mark(meeting);
                log.groups.insert(meeting.partner, mark);
            }
        }
    }

    pub fn since_location(&self, partner: u32, interval: &mut Interval) {
        let (log, process) = (&self.partners, self.catalogue.process(partner));
        let mut latest = log.locations.get(&partner).map_or(&log.base, |mark| mark);
        for (&group, mark) in &log.groups {
            if mark.place > latest.place
                && self.catalogue.rank_in(GroupRef(group), process).is_some()
            {
                latest = mark;
            }
        }
        log.since(latest, interval);
    }

    /// Without a team: since the last outermost one.
    pub fn since_team(&self, team: Option<u32>, interval: &mut Interval) {
        let log = &self.teams;
        log.since(
            team.and_then(|team| log.groups.get(&team)).map_or(&log.base, |mark| mark),
            interval,
        );
    }
}

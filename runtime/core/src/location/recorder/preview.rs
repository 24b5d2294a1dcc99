//! A location's results as they would be if it ended now. It goes on unchanged.

use scorep_model::{EventTail, Location, OpenCall, TracedLocation};

use super::Recorder;
use crate::clock;
use crate::team::RUNNING;
use crate::trace::Tracer;

pub struct Preview {
    pub location: Location,
    pub trace: Option<(TracedLocation, EventTail)>,
    pub open_calls: Vec<OpenCall>,
}

impl Recorder {
    pub fn preview(&mut self, on_own_thread: bool, seconds_at: impl Fn(u64) -> f64) -> Preview {
        self.apply_published(on_own_thread);
        self.release_held();
        self.count_now(false);
        // The live stack keeps its time, since the thread may be about to publish an earlier event.
        let end = self.time.max(clock::now().min(self.team_end));
        let is_idle = self.team_end != RUNNING;
        let open_calls = if is_idle { Vec::new() } else { self.stack.open_calls(seconds_at) };

        let branch = self.stack.branch();
        let live = (std::mem::replace(&mut self.stack, branch), self.time, self.last_taken);
        let pause = self.pause.as_mut().map(|pause| Box::new(pause.branch()));
        let live_pause = std::mem::replace(&mut self.pause, pause);
        self.time = end;
        let (location, tracer) = (self.take_values(), self.end_trace());
        (self.stack, self.time, self.last_taken) = live;
        self.pause = live_pause;
        Preview { location, trace: tracer.map(Tracer::into_tail), open_calls }
    }
}

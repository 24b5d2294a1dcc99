//! What one location did, in a bounded number of stretches.
//!
//! A stretch lasts from one call or return to the next. Once there are too many, the short ones are
//! merged into blocks, and what counts as short doubles until they fit. A block keeps the exact time
//! of each kind, so the colours' shares stay true; it loses the order, and all but one name per kind.

use crate::regions::Kind;

/// Far more than the parts of a block, so that merging always gains room.
pub(super) const LEAST_ROOM: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Exact,
    OpensBlock,
    ContinuesBlock,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stretch {
    pub length: u64,
    pub path: u32,
    pub kind: Kind,
    pub role: Role,
}

#[derive(Default)]
pub(super) struct Stretches {
    pub list: Vec<Stretch>,
    /// Shorter stretches are merged.
    pub resolution: u64,
    room: usize,
    /// The open block: its paths, their time by path, and how much went into it.
    parts: Vec<Stretch>,
    time_by_path: Vec<u64>,
    open_length: u64,
    open_count: usize,
}

impl Stretches {
    pub fn new(room: usize) -> Self {
        Self { room: room.max(LEAST_ROOM), ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, length: u64, path: u32, kind: Kind) {
        if length > 0 {
            self.add(&[Stretch { length, path, kind, role: Role::Exact }]);
            if self.list.len() > self.room {
                self.coarsen();
            }
        }
    }

    /// Takes one exact stretch, or one block.
    #[inline]
    fn add(&mut self, parts: &[Stretch]) {
        let length: u64 = parts.iter().map(|part| part.length).sum();
        if length >= self.resolution {
            self.close_block();
            return self.list.extend(parts);
        }
        for part in parts {
            let path = part.path as usize;
            if path >= self.time_by_path.len() {
                self.time_by_path.resize(path + 1, 0);
            }
            if self.time_by_path[path] == 0 {
                self.parts.push(*part);
            }
            self.time_by_path[path] += part.length;
        }
        self.open_count += parts.len();
        self.open_length += length;
        if self.open_length >= self.resolution {
            self.close_block();
        }
    }

    pub fn close_block(&mut self) {
        for part in &mut self.parts {
            part.length = std::mem::take(&mut self.time_by_path[part.path as usize]);
        }
        self.parts.sort_by_key(|part| std::cmp::Reverse(part.length));
        let first = self.list.len();
        for part in self.parts.drain(..) {
            let block = &mut self.list[first..];
            let role = match (self.open_count, block.len()) {
                (1, _) => part.role,
                (_, 0) => Role::OpensBlock,
                _ => Role::ContinuesBlock,
            };
            match block.iter_mut().find(|known| known.kind == part.kind) {
                Some(known) => known.length += part.length,
                None => self.list.push(Stretch { role, ..part }),
            }
        }
        (self.open_length, self.open_count) = (0, 0);
    }

    #[cold]
    fn coarsen(&mut self) {
        self.close_block();
        // Room for a quarter more keeps the work linear.
        while self.list.len() > self.room * 3 / 4 {
            let shortest = self.list.iter().map(|it| it.length).min().unwrap_or(0);
            self.resolution = self.resolution.max(shortest).saturating_mul(2);
            for block in
                std::mem::take(&mut self.list).chunk_by(|_, it| it.role == Role::ContinuesBlock)
            {
                self.add(block);
            }
            self.close_block();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn time_of(stretches: &Stretches, kind: Kind) -> u64 {
        stretches.list.iter().filter(|it| it.kind == kind).map(|it| it.length).sum()
    }

    #[test]
    fn what_fits_stays_exact() {
        let mut stretches = Stretches::new(100);
        (1..=100).for_each(|length| stretches.push(length, length as u32 % 3, Kind::Mpi));
        stretches.close_block();
        assert_eq!((stretches.list.len(), stretches.resolution), (100, 0));
        assert!(stretches.list.iter().all(|it| it.role == Role::Exact));
    }

    #[test]
    fn merging_keeps_the_time_of_each_kind_and_a_long_call_in_its_place() {
        let mut stretches = Stretches::new(200);
        for step in 0..20_000 {
            if step == 5_000 {
                stretches.push(900_000, 9, Kind::Io);
            }
            stretches.push(60, 1, Kind::Computation);
            stretches.push(10, 2, Kind::Computation);
            stretches.push(30, 3, Kind::Mpi);
        }
        stretches.close_block();
        assert!((50..=202).contains(&stretches.list.len()), "{}", stretches.list.len());
        assert_eq!(time_of(&stretches, Kind::Computation), 20_000 * 70);
        assert_eq!(time_of(&stretches, Kind::Mpi), 20_000 * 30);

        let long = stretches.list.iter().position(|it| it.path == 9).unwrap();
        assert_eq!(stretches.list[long].role, Role::Exact);
        assert_eq!(stretches.list[..long].iter().map(|it| it.length).sum::<u64>(), 500_000);
    }
}

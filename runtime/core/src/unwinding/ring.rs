//! One thread's stacks on their way to its recorder.
//!
//! There is one writer at a time, on the thread itself, and one reader, who holds the location's
//! lock. Each only advances its own count of words, with a release store.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use memmap2::MmapRaw;

/// 1 MiB: two seconds of stacks 30 deep at 1 kHz.
const WORDS: usize = 1 << 17;
/// A deeper stack loses its outer frames.
const MAX_FRAMES: usize = 2048;
const HEADER_WORDS: usize = 3;
const IS_COMPLETE: usize = 1 << 32;
const IS_SAMPLE: usize = 1 << 33;

#[derive(Clone, Copy)]
pub struct StackFrame {
    /// Within the instruction that was running or calling.
    pub address: usize,
    /// Where its unwind table starts the function, for code without symbols.
    pub function: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub time: u64,
    /// For a sample, the nanoseconds of CPU time that it stands for.
    pub weight: Option<u64>,
    pub is_complete: bool,
}

pub(crate) struct Ring {
    memory: MmapRaw,
    written: AtomicUsize,
    read: AtomicUsize,
}

/// Takes the frames of one stack, innermost first.
pub struct StackWriter<'a> {
    ring: &'a Ring,
    start: usize,
    frames: usize,
}

impl StackWriter<'_> {
    /// False if the stack is too deep.
    #[inline]
    pub fn push(&mut self, frame: StackFrame) -> bool {
        let fits = self.frames < MAX_FRAMES;
        if fits {
            let at = self.start + HEADER_WORDS + 2 * self.frames;
            self.ring.word(at).store(frame.address, Relaxed);
            self.ring.word(at + 1).store(frame.function, Relaxed);
            self.frames += 1;
        }
        fits
    }

    pub(crate) fn publish(self, Header { time, weight, is_complete }: Header) {
        let flags =
            usize::from(is_complete) * IS_COMPLETE + usize::from(weight.is_some()) * IS_SAMPLE;
        let header = [time as usize, weight.unwrap_or(0) as usize, self.frames | flags];
        for (at, word) in (self.start..).zip(header) {
            self.ring.word(at).store(word, Relaxed);
        }
        self.ring.written.store(self.start + HEADER_WORDS + 2 * self.frames, Release);
    }
}

impl Ring {
    pub fn new() -> Option<Self> {
        let memory = memmap2::MmapMut::map_anon(WORDS * size_of::<usize>()).ok()?.into();
        Some(Self { memory, written: 0.into(), read: 0.into() })
    }

    #[inline]
    fn word(&self, at: usize) -> &AtomicUsize {
        // SAFETY: the mapping holds so many words, and they are only used as atomics.
        unsafe { &*self.memory.as_ptr().cast::<AtomicUsize>().add(at % WORDS) }
    }

    /// The mark behind the stacks that are published now.
    pub fn end(&self) -> usize {
        self.written.load(Acquire)
    }

    fn used(&self) -> usize {
        self.written.load(Relaxed) - self.read.load(Acquire)
    }

    pub fn is_empty(&self) -> bool {
        self.used() == 0
    }

    pub fn is_half_full(&self) -> bool {
        self.used() > WORDS / 2
    }

    /// `None` unless the deepest stack would fit.
    pub fn writer(&self) -> Option<StackWriter<'_>> {
        let start = self.written.load(Relaxed);
        let fits = self.used() + HEADER_WORDS + 2 * MAX_FRAMES <= WORDS;
        fits.then_some(StackWriter { ring: self, start, frames: 0 })
    }

    /// Takes the oldest stack, outermost frame first, if it is before `end` and not after `until`.
    pub fn take(&self, end: usize, until: u64, frames: &mut Vec<StackFrame>) -> Option<Header> {
        let start = Some(self.read.load(Relaxed)).filter(|&start| start < end)?;
        let word = |offset: usize| self.word(start + offset).load(Relaxed);
        let (time, flags) = (Some(word(0) as u64).filter(|&time| time <= until)?, word(2));
        let offsets = (0..flags as u32 as usize).rev().map(|index| HEADER_WORDS + 2 * index);
        frames.clear();
        frames.extend(offsets.map(|at| StackFrame { address: word(at), function: word(at + 1) }));
        let weight = (flags & IS_SAMPLE != 0).then(|| word(1) as u64);
        self.read.store(start + HEADER_WORDS + 2 * frames.len(), Release);
        Some(Header { time, weight, is_complete: flags & IS_COMPLETE != 0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(ring: &Ring, time: u64, depth: usize) -> bool {
        ring.writer().is_some_and(|mut writer| {
            let is_complete =
                (0..depth).all(|address| writer.push(StackFrame { address, function: 7 }));
            writer.publish(Header { time, weight: Some(time + 1), is_complete });
            true
        })
    }

    #[test]
    fn a_full_ring_refuses_and_loses_nothing_when_it_wraps() {
        let (ring, mut frames) = (Ring::new().unwrap(), Vec::new());
        for depth in [30, 0, MAX_FRAMES + 1] {
            let count = (1..).take_while(|&time| write(&ring, time, depth)).count() as u64;
            assert!(count > 1 && ring.take(ring.end(), 0, &mut frames).is_none());
            for time in 1..=count {
                let header = ring.take(ring.end(), time, &mut frames).unwrap();
                assert_eq!((header.time, header.weight), (time, Some(time + 1)));
                assert_eq!(header.is_complete, depth <= MAX_FRAMES);
                assert!(frames.iter().map(|it| it.address).eq((0..depth.min(MAX_FRAMES)).rev()));
            }
            assert!(ring.take(ring.end(), u64::MAX, &mut frames).is_none());
        }
    }
}

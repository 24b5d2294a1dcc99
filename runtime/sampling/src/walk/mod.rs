//! The walk up a stack. It may run in a signal handler, at any instruction.

pub mod memory;
mod rule;
mod tables;

use std::ops::Range;

use scorep_core::unwinding::{self, StackFrame, Walk};

use self::memory::Memory;
pub use self::rule::Place;
use self::rule::{Rule, Scratch};
pub use self::tables::initialise;
use crate::arch::{self, INSTRUCTION_POINTER, Registers, STACK_POINTER};

const SLOT_BITS: u32 = 10;

/// The rule for an address.
#[derive(Clone, Copy)]
struct Slot {
    address: usize,
    generation: u64,
    rule: Rule,
}

/// For the thread that made it.
pub struct StackWalker {
    stack: Range<usize>,
    /// From here to its end, `stack` is known to be mapped.
    deepest: usize,
    slots: Box<[Slot]>,
    scratch: Box<Scratch>,
    met_new_code: bool,
}

impl StackWalker {
    pub fn new() -> Self {
        let stack = memory::own_stack();
        let unused = Slot { address: 0, generation: u64::MAX, rule: Rule::bare(0) };
        Self {
            deepest: stack.end,
            stack,
            slots: vec![unused; 1 << SLOT_BITS].into(),
            scratch: Box::new(Scratch::new_in()),
            met_new_code: false,
        }
    }

    /// Gives `take` each frame, innermost first, until that answers `false`.
    #[inline(never)]
    pub fn walk(
        &mut self,
        from: Option<&libc::ucontext_t>,
        take: impl FnMut(StackFrame) -> bool,
    ) -> Walk {
        let mut registers = match from {
            Some(context) => Registers::interrupted(context),
            None => Registers::here(),
        };
        let is_complete = self.climb(&mut registers, take).is_some();
        Walk { is_complete, met_new_code: std::mem::take(&mut self.met_new_code) }
    }

    /// `None` if it does not reach the thread's first frame.
    fn climb(
        &mut self,
        registers: &mut Registers,
        mut take: impl FnMut(StackFrame) -> bool,
    ) -> Option<()> {
        let mut memory = Memory::new(&self.stack, &mut self.deepest, registers.get(STACK_POINTER));
        let (mut is_interrupted, mut knows_stack_pointer) = (true, true);
        loop {
            // A return address may already belong to the next line, or to the next function.
            let address =
                registers.get(INSTRUCTION_POINTER).checked_sub((!is_interrupted).into())?;
            let guessed;
            let rule = match self.slot_for(address) {
                Some(slot) if knows_stack_pointer => &self.slots[slot].rule,
                Some(slot) => {
                    guessed = self.slots[slot].rule.without_stack_pointer()?;
                    &guessed
                }
                None => {
                    guessed = self.guess(address, is_interrupted, registers, &mut memory);
                    &guessed
                }
            };
            take(StackFrame { address, function: rule.function }).then_some(())?;
            if rule.has_no_caller() {
                return Some(());
            }
            rule.apply(registers, &mut memory, is_interrupted)?;
            (is_interrupted, knows_stack_pointer) = (rule.is_signal_frame, rule.tells_frame_end);
        }
    }

    /// `None` for code without an unwind table.
    #[inline]
    fn slot_for(&mut self, address: usize) -> Option<usize> {
        let index = address.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - SLOT_BITS);
        let (slot, generation) = (&mut self.slots[index], unwinding::generation());
        if (slot.address, slot.generation) != (address, generation) {
            self.met_new_code = true;
            // SAFETY: code that is on a stack stays loaded.
            let read =
                || unsafe { Rule::read(&tables::object_at(address)?, address, &mut self.scratch) };
            let rule = Rule::for_signal_frame(address).or_else(read)?;
            *slot = Slot { address, generation, rule };
        }
        Some(index)
    }

    /// Stubs and short assembly push nothing. Other code without a table may keep a frame pointer.
    #[cold]
    fn guess(
        &mut self,
        address: usize,
        is_interrupted: bool,
        registers: &Registers,
        memory: &mut Memory,
    ) -> Rule {
        let top =
            arch::RETURN_ADDRESS_ON_ENTRY.value(0, registers, memory).filter(|_| is_interrupted);
        match top.and_then(|top| self.slot_for(top.checked_sub(1)?)) {
            Some(_) => Rule::bare(address),
            None => Rule::by_frame_pointer(address),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::{c_int, c_void};
    use std::hint::black_box;

    use super::*;

    unsafe extern "C" {
        fn backtrace(addresses: *mut *mut c_void, size: c_int) -> c_int;
    }

    /// The return addresses above the caller's own, as we and as libgcc find them.
    #[inline(never)]
    fn both_walks(depth: usize) -> (Vec<usize>, Vec<usize>) {
        if depth != 0 {
            return black_box(both_walks(depth - 1));
        }
        let (mut ours, mut theirs) = (Vec::new(), [std::ptr::null_mut(); 256]);
        let walk = StackWalker::new().walk(None, |frame| {
            ours.push(frame.address + 1);
            true
        });
        assert!(walk.is_complete && walk.met_new_code);
        // SAFETY: the array has that size.
        let count = unsafe { backtrace(theirs.as_mut_ptr(), 256) } as usize;
        (ours.split_off(2), theirs[1..count].iter().map(|&it| it as usize).collect())
    }

    #[test]
    fn the_walk_agrees_with_libgcc() {
        initialise();
        let (ours, theirs) = both_walks(20);
        assert!(ours.len() > 20);
        assert_eq!(ours, theirs);
    }

    #[test]
    fn no_registers_make_it_fault_or_go_on_for_ever() {
        initialise();
        let mut state = 0x2545_f491_4f6c_dd1d_usize;
        let mut random = move || {
            state ^= state << 13;
            state ^= state >> 7;
            state ^= state << 17;
            state
        };
        let mut stack = vec![0_usize; 4096];
        let code = libc::qsort as *const () as usize;
        let places = [0, usize::MAX - 7, code, stack.as_ptr() as usize, &raw const code as usize];
        let mut near =
            || places[random() % places.len()].wrapping_add(random() % 4096 * [1, 8][random() % 2]);
        stack.fill_with(&mut near);
        let mut walker = StackWalker::new();
        for _ in 0..2000 {
            // SAFETY: zeros are a valid context.
            let mut context: libc::ucontext_t = unsafe { std::mem::zeroed() };
            Registers::fill(&mut context, &mut near);
            let mut frames = 0;
            walker.walk(Some(&context), |_| {
                frames += 1;
                frames < 10_000
            });
            assert!(frames < 10_000);
        }
    }
}

//! How to get from a frame to its caller's, boiled down from the unwind table.

use gimli::{
    BaseAddresses, CfaRule, EhFrame, EhFrameHdr, EndianSlice, NativeEndian, Register, RegisterRule,
    UnwindContext, UnwindContextStorage, UnwindSection, UnwindTableRow,
};

use super::arch::{self, FRAME_POINTER, INSTRUCTION_POINTER, RESTORED, Registers, STACK_POINTER};
use super::memory::Memory;
use super::tables::Object;

/// It lets gimli work without allocating.
pub struct FixedStorage;

impl UnwindContextStorage<usize> for FixedStorage {
    type Rules = [(Register, RegisterRule<usize>); 40];
    type Stack = [UnwindTableRow<usize, Self>; 4];
}

pub type Scratch = UnwindContext<usize, FixedStorage>;

/// Where a value of the caller is.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Unchanged,
    Nowhere,
    /// In memory, relative to the end of the frame.
    InFrame(i32),
    /// It is a register plus an offset.
    Sum(u8, i32),
    /// In memory, at such a sum.
    Behind(u8, i32),
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub function: usize,
    /// The caller was interrupted, so its address is not one to return to.
    pub is_signal_frame: bool,
    /// The caller's stack pointer.
    frame_end: Place,
    /// By [`RESTORED`].
    restored: [Place; RESTORED.len()],
}

impl Rule {
    /// For code without a table that has pushed nothing.
    pub fn bare(function: usize) -> Self {
        Self::assumed(function, Place::Sum(STACK_POINTER, 8), Place::Unchanged)
    }

    /// For code without a table that keeps a frame pointer.
    pub fn by_frame_pointer(function: usize) -> Self {
        Self::assumed(function, Place::Sum(FRAME_POINTER, 16), Place::InFrame(-16))
    }

    fn assumed(function: usize, frame_end: Place, frame_pointer: Place) -> Self {
        let restored = RESTORED.map(|register| match register {
            FRAME_POINTER => frame_pointer,
            INSTRUCTION_POINTER => Place::InFrame(-8),
            _ => Place::Unchanged,
        });
        Self { function, is_signal_frame: false, frame_end, restored }
    }

    /// `None` if the table has no row for `address`, or one that compilers do not make.
    ///
    /// # Safety
    /// `object` stays loaded during the call.
    pub unsafe fn read(object: &Object, address: usize, scratch: &mut Scratch) -> Option<Self> {
        let from = |start: usize| {
            // SAFETY: the caller's contract. Only the tables are read, which the loader has mapped.
            object.addresses.contains(&start).then(|| unsafe {
                std::slice::from_raw_parts(start as *const u8, object.addresses.end - start)
            })
        };
        let bases = BaseAddresses::default().set_eh_frame_hdr(object.index as u64);
        let index = EhFrameHdr::new(from(object.index)?, NativeEndian).parse(&bases, 8).ok()?;
        let start = index.eh_frame_ptr().direct().ok()?;
        let (table, bases) =
            (EhFrame::new(from(start as usize)?, NativeEndian), bases.set_eh_frame(start));
        let entry = index
            .table()?
            .fde_for_address(&table, &bases, address as u64, EhFrame::cie_from_offset)
            .ok()?;
        let row = entry.unwind_info_for_address(&table, &bases, scratch, address as u64).ok()?;

        let code = |it: gimli::UnwindExpression<usize>| Some(it.get(&table).ok()?.0.slice());
        let frame_end = match *row.cfa() {
            CfaRule::RegisterAndOffset { register, offset } => {
                Place::Sum(register.0.try_into().ok()?, offset.try_into().ok()?)
            }
            CfaRule::Expression(expression) => {
                match arch::frame_size_in_plt(code(expression)?, address) {
                    Some(size) => Place::Sum(STACK_POINTER, size),
                    None => decode(code(expression)?)?,
                }
            }
        };
        let mut restored = [Place::Unchanged; _];
        for (place, register) in restored.iter_mut().zip(RESTORED) {
            *place = match row.register(Register(register.into())) {
                None | Some(RegisterRule::Undefined) if register == INSTRUCTION_POINTER => {
                    Place::Nowhere
                }
                Some(RegisterRule::Offset(offset)) => Place::InFrame(offset.try_into().ok()?),
                Some(RegisterRule::Register(other)) => Place::Sum(other.0.try_into().ok()?, 0),
                Some(RegisterRule::Expression(expression)) => match decode(code(expression)?)? {
                    Place::Sum(base, offset) => Place::Behind(base, offset),
                    _ => return None,
                },
                _ => Place::Unchanged,
            };
        }
        let function = entry.initial_address() as usize;
        Some(Self { function, is_signal_frame: entry.is_signal_trampoline(), frame_end, restored })
    }

    /// Whether the frame is a thread's first.
    pub fn has_no_caller(&self) -> bool {
        self.restored.last() == Some(&Place::Nowhere)
    }

    /// Turns the frame's registers into its caller's. After `None` they are of no use.
    #[inline]
    pub fn apply(&self, registers: &mut Registers, memory: &mut Memory) -> Option<()> {
        let mut value = |place, frame_end: usize| match place {
            Place::Unchanged | Place::Nowhere => None,
            Place::InFrame(offset) => memory.word(frame_end.wrapping_add_signed(offset as isize)),
            Place::Sum(base, offset) => {
                Some(registers.get(base).wrapping_add_signed(offset as isize))
            }
            Place::Behind(base, offset) => {
                memory.word(registers.get(base).wrapping_add_signed(offset as isize))
            }
        };
        let frame_end = value(self.frame_end, 0)?;
        let values = self.restored.map(|place| value(place, frame_end));
        values.last().copied()??;
        // Only a signal leads to another stack, so a broken one cannot lead in a circle.
        if frame_end <= registers.get(STACK_POINTER) && !self.is_signal_frame {
            return None;
        }
        registers.set(STACK_POINTER, frame_end);
        for (register, value) in RESTORED.into_iter().zip(values) {
            value.into_iter().for_each(|value| registers.set(register, value));
        }
        Some(())
    }
}

/// A register plus an offset, or the word there: what realigned stacks and signal frames need.
fn decode(expression: &[u8]) -> Option<Place> {
    let (operation, rest) = expression.split_first()?;
    let register =
        operation.checked_sub(gimli::DW_OP_breg0.0).filter(|&it| it <= INSTRUCTION_POINTER)?;
    let mut rest = EndianSlice::new(rest, NativeEndian);
    let offset = gimli::leb128::read::signed(&mut rest).ok()?.try_into().ok()?;
    match *rest.slice() {
        [] => Some(Place::Sum(register, offset)),
        [last] if last == gimli::DW_OP_deref.0 => Some(Place::Behind(register, offset)),
        _ => None,
    }
}

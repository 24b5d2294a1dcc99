//! How to get from a frame to its caller's, boiled down from the unwind table.

use gimli::{
    BaseAddresses, CfaRule, EhFrame, EhFrameHdr, EndianSlice, NativeEndian, Register, RegisterRule,
    UnwindContext, UnwindContextStorage, UnwindSection, UnwindTableRow,
};

use super::memory::Memory;
use super::tables::Object;
use crate::arch::{self, FRAME_POINTER, INSTRUCTION_POINTER, RESTORED, Registers, STACK_POINTER};

/// It lets gimli work without allocating.
pub struct FixedStorage;

impl UnwindContextStorage<usize> for FixedStorage {
    type Rules = [(Register, RegisterRule<usize>); 40];
    type Stack = [UnwindTableRow<usize, Self>; 4];
}

pub type Scratch = UnwindContext<usize, FixedStorage>;

/// Where a value of the caller is.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Unchanged,
    Nowhere,
    /// In memory, relative to the end of the frame.
    InFrame(i32),
    /// It is a register plus an offset.
    Sum(u8, i32),
    /// In memory, at such a sum.
    Behind(u8, i32),
}

impl Place {
    #[inline]
    pub fn value(
        self,
        frame_end: usize,
        registers: &Registers,
        memory: &mut Memory,
    ) -> Option<usize> {
        let sum = |base, offset| registers.get(base).wrapping_add_signed(offset as isize);
        match self {
            Self::Unchanged | Self::Nowhere => None,
            Self::InFrame(offset) => memory.word(frame_end.wrapping_add_signed(offset as isize)),
            Self::Sum(base, offset) => Some(sum(base, offset)),
            Self::Behind(base, offset) => memory.word(sum(base, offset)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub function: usize,
    /// The caller was interrupted, so its address is not one to return to.
    pub is_signal_frame: bool,
    /// If not, `frame_end` is only a lower bound.
    pub tells_frame_end: bool,
    /// The caller's stack pointer.
    frame_end: Place,
    /// By [`RESTORED`].
    restored: [Place; RESTORED.len()],
}

impl Rule {
    /// For code without a table that has pushed nothing.
    pub fn bare(function: usize) -> Self {
        let frame_end = Place::Sum(STACK_POINTER, arch::PUSHED_BY_CALL);
        Self::assumed(function, frame_end, Place::Unchanged, arch::RETURN_ADDRESS_ON_ENTRY)
    }

    /// For code without a table that keeps a frame pointer.
    pub fn by_frame_pointer(function: usize) -> Self {
        let frame_end = Place::Sum(FRAME_POINTER, 16);
        let rule = Self::assumed(function, frame_end, Place::InFrame(-16), Place::InFrame(-8));
        Self { tells_frame_end: arch::FRAME_POINTER_TELLS_END, ..rule }
    }

    fn assumed(
        function: usize,
        frame_end: Place,
        frame_pointer: Place,
        return_address: Place,
    ) -> Self {
        let restored = RESTORED.map(|register| match register {
            FRAME_POINTER => frame_pointer,
            INSTRUCTION_POINTER => return_address,
            _ => Place::Unchanged,
        });
        Self { function, is_signal_frame: false, tells_frame_end: true, frame_end, restored }
    }

    pub fn for_signal_frame(address: usize) -> Option<Self> {
        let (frame_end, restored) = arch::signal_frame(address)?;
        Some(Self {
            function: address,
            is_signal_frame: true,
            tells_frame_end: true,
            frame_end,
            restored,
        })
    }

    /// The same rule by the frame pointer, which points at where the caller's is saved.
    #[cold]
    pub fn without_stack_pointer(self) -> Option<Self> {
        let saved = RESTORED.into_iter().zip(self.restored).find(|it| it.0 == FRAME_POINTER)?.1;
        match saved {
            Place::InFrame(offset) => {
                Some(Self { frame_end: Place::Sum(FRAME_POINTER, offset.checked_neg()?), ..self })
            }
            _ => self.has_no_caller().then_some(self),
        }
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
        let (mut table, bases) =
            (EhFrame::new(from(start as usize)?, NativeEndian), bases.set_eh_frame(start));
        table.set_vendor(arch::VENDOR);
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
        let return_column = entry.cie().return_address_register().0.try_into().ok()?;
        let mut restored = [Place::Unchanged; _];
        for (place, register) in restored.iter_mut().zip(RESTORED) {
            let is_return_address = register == INSTRUCTION_POINTER;
            let column = if is_return_address { return_column } else { register };
            *place = match row.register(Register(column.into())) {
                Some(RegisterRule::Undefined) if is_return_address => Place::Nowhere,
                None | Some(RegisterRule::SameValue) if is_return_address => {
                    arch::unsaved_return_address(column)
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
        Some(Self {
            function,
            is_signal_frame: entry.is_signal_trampoline(),
            tells_frame_end: true,
            frame_end,
            restored,
        })
    }

    /// Whether the frame is a thread's first.
    pub fn has_no_caller(&self) -> bool {
        self.restored.last() == Some(&Place::Nowhere)
    }

    /// Turns the frame's registers into its caller's. After `None` they are of no use.
    #[inline]
    pub fn apply(
        &self,
        registers: &mut Registers,
        memory: &mut Memory,
        is_interrupted: bool,
    ) -> Option<()> {
        let frame_end = self.frame_end.value(0, registers, memory)?;
        let values = self.restored.map(|place| place.value(frame_end, registers, memory));
        let return_address = scorep_core::without_signature(values.last().copied()??);
        // Only a signal leads to another stack, so a broken one cannot lead in a circle.
        // A function that has made a call has a frame.
        let least_end = registers.get(STACK_POINTER).saturating_add((!is_interrupted).into());
        if frame_end < least_end && !self.is_signal_frame {
            return None;
        }
        // Nor has it kept its return address in a register, from where the same one would come for ever.
        let is_unsaved = matches!(self.restored.last(), Some(Place::Sum(..)));
        if is_unsaved && !is_interrupted && return_address == registers.get(INSTRUCTION_POINTER) {
            return None;
        }
        registers.set(STACK_POINTER, frame_end);
        for (register, value) in RESTORED.into_iter().zip(values) {
            value.into_iter().for_each(|value| registers.set(register, value));
        }
        registers.set(INSTRUCTION_POINTER, return_address);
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

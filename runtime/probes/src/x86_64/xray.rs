//! Turns Clang's XRay sleds into calls of an object's stubs, without XRay's own runtime.

use scorep_core::functions::write_code;

/// One entry of `xray_instr_map`.
#[repr(C)]
pub struct Sled {
    address: isize,
    _function: isize,
    kind: u8,
    _always_instrument: u8,
    version: u8,
    _padding: [u8; 13],
}

const ENTRY: u8 = 0;
const RETURN: u8 = 1;
const TAIL_CALL: u8 = 2;
const SLED_LENGTH: usize = 11;
/// How entry and tail sleds begin: a jump over the rest.
const JUMP_OVER: [u8; 2] = [0xeb, 0x09];
const RET: u8 = 0xc3;

impl Sled {
    fn code(&self) -> usize {
        let base = if self.version >= 2 { &raw const self.address as usize } else { 0 };
        base.wrapping_add_signed(self.address)
    }
}

/// # Safety
/// `sleds` is the map of a loaded object whose code is not running yet, and the stubs are in it.
pub unsafe fn connect_sleds(sleds: &[Sled], entry_stub: usize, return_stub: usize) {
    let mut edits = Vec::with_capacity(sleds.len());
    for sled in sleds {
        let start = sled.code();
        // SAFETY: the map points at a sled, and code or padding follows it.
        let code = unsafe { (start as *const [u8; SLED_LENGTH + 1]).read() };
        let skips_itself = code.starts_with(&JUMP_OVER);
        // At -Os a tail sled can stand between a test and its jump, whose flags a hook would spoil.
        let is_conditional = matches!(code[SLED_LENGTH], 0x0f | 0x70..=0x7f);
        match sled.kind {
            ENTRY if skips_itself => edits.push((start, call_and_go_on(start, entry_stub))),
            TAIL_CALL if skips_itself && !is_conditional => {
                edits.push((start, call_and_go_on(start, return_stub)))
            }
            RETURN if code[0] == RET => edits.push((start, call_and_return(start, return_stub))),
            _ => {}
        }
    }
    // SAFETY: each edit replaces a whole sled that nobody is executing.
    if let Err(cause) = unsafe { write_code(&edits) } {
        scorep_core::warn(format_args!(
            "functions compiled by Clang will be missing from the results\n  \
             cause: the system refuses to change the program's code ({cause})\n  \
             help: rebuild with 'scorep --probes=portable'"
        ));
    }
}

fn call_displacement(start: usize, target: usize) -> [u8; 4] {
    (target.wrapping_sub(start + 5) as i32).to_le_bytes()
}

/// `call target`, then one six-byte `nop`.
fn call_and_go_on(start: usize, target: usize) -> [u8; SLED_LENGTH] {
    let [a, b, c, d] = call_displacement(start, target);
    [0xe8, a, b, c, d, 0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00]
}

/// `call target; ret`, then traps.
fn call_and_return(start: usize, target: usize) -> [u8; SLED_LENGTH] {
    let [a, b, c, d] = call_displacement(start, target);
    [0xe8, a, b, c, d, RET, 0xcc, 0xcc, 0xcc, 0xcc, 0xcc]
}

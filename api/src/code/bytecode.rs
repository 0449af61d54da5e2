//! What a function's instructions say about its frames. The opcodes are those of the pinned Luau's `Bytecode.h`.

use std::ops::Range;

use crate::vm::{Link, Proto};

const GETUPVAL: u8 = 9;
const SETUPVAL: u8 = 10;
const NEWCLOSURE: u8 = 19;
const CALL: u8 = 21;
const NEWTABLE: u8 = 53;
const SETLIST: u8 = 55;
const FORNLOOP: u8 = 57;
const FORGLOOP: u8 = 58;
const PREPVARARGS: u8 = 65;
const COVERAGE: u8 = 69;
const CAPTURE: u8 = 70;

/// One bit for each register.
pub type Registers = [u64; 4];

#[derive(Clone, Copy)]
struct Instruction {
    pc: usize,
    op: u8,
    a: usize,
    b: usize,
    c: usize,
    d: isize,
    aux: u32,
    /// The `pc` of the next one.
    next: usize,
}

fn instructions(proto: &Proto) -> impl Iterator<Item = Instruction> + '_ {
    let (code, mut next) = (proto.code(), 0);
    std::iter::from_fn(move || {
        let pc = next;
        let [op, a, b, c] = code.get(pc)?.to_le_bytes();
        let has_aux = matches!(op, 7 | 8 | 12 | 15 | 16 | 20 | 27..=32 | 53 | 55 | 58 | 60 | 66 | 74 | 75 | 77..=80);
        next += 1 + usize::from(has_aux);
        let (d, aux) = (isize::from(i16::from_le_bytes([b, c])), if has_aux { code[pc + 1] } else { 0 });
        Some(Instruction { pc, op, a: a.into(), b: b.into(), c: c.into(), d, aux, next })
    })
}

/// The instructions that can take a breakpoint. Luau reads some as part of another, after a yield, or for their counts.
pub fn stops(proto: &Proto) -> impl Iterator<Item = u32> + '_ {
    instructions(proto)
        .filter(|it| !matches!(it.op, CALL | FORGLOOP | PREPVARARGS | COVERAGE | CAPTURE))
        .map(|it| it.pc as u32)
}

fn registers(ranges: &[Range<usize>]) -> Registers {
    let mut set = [0; 4];
    for register in ranges.iter().flat_map(|range| range.start..range.end.min(256)) {
        set[register / 64] |= 1 << (register % 64);
    }
    set
}

impl Instruction {
    /// The registers that it reads, and those that it leaves with nothing of their old values.
    fn effect(&self) -> (Registers, Registers) {
        let Self { a, b, c, aux, .. } = *self;
        let one = |register: usize| register..register + 1;
        // A count of 0 means all that the instruction before left.
        let counted = |start: usize, count: usize| start..if count == 0 { 256 } else { start + count - 1 };
        let (reads, writes): (&[_], _) = match self.op {
            // Loads, new tables and new closures.
            2..=5 | 7 | 9 | 12 | 19 | 53 | 54 | 64 | 66 => (&[], one(a)),
            // SETGLOBAL, SETUPVAL, and jumps that test one register.
            8 | 10 | 25 | 26 | 77..=80 => (&[one(a)], 0..0),
            // MOVE, fixed keys, and operators with one register.
            6 | 15 | 17 | 39..=44 | 47 | 48 | 50..=52 | 82 => (&[one(b)], one(a)),
            // GETTABLE, and operators with two.
            13 | 33..=38 | 45 | 46 | 81 => (&[one(b), one(c)], one(a)),
            // SUBRK, DIVRK.
            71 | 72 => (&[one(c)], one(a)),
            // SETTABLE, SETTABLEKS, SETTABLEN.
            14 => (&[one(a), one(b), one(c)], 0..0),
            16 | 18 => (&[one(a), one(b)], 0..0),
            // NAMECALL, CALL, RETURN.
            20 => (&[one(b)], a..a + 2),
            CALL => (&[one(a), counted(a + 1, b)], a..256),
            22 => (&[counted(a, b)], 0..0),
            // Jumps that compare two registers.
            27..=32 => (&[one(a), one(aux as usize & 255)], 0..0),
            // CONCAT, SETLIST, GETVARARGS.
            49 => (&[one(b), b..c + 1], one(a)),
            55 => (&[one(a), counted(b, c)], 0..0),
            63 => (&[], counted(a, b)),
            // Loops.
            56 | 57 | 59 | 61 | 76 => (&[one(a), a..a + 3], 0..0),
            FORGLOOP => (&[one(a), a..a + 3], a + 3..256),
            CAPTURE if a < 2 => (&[one(b)], 0..0),
            // A fast call reads and writes no more than the ordinary call that follows it.
            _ => (&[], 0..0),
        };
        (registers(reads), registers(&[writes]))
    }

    /// Where it may go on.
    fn successors(&self) -> [Option<usize>; 2] {
        let jump = |offset: isize| (self.pc + 1).checked_add_signed(offset);
        match self.op {
            // RETURN; JUMP and JUMPBACK; JUMPX; LOADB.
            22 => [None, None],
            23 | 24 => [jump(self.d), None],
            67 => [jump(self.d << 8 | self.a as isize), None],
            3 => [jump(self.c as isize), None],
            // A generic loop starts by jumping to its end.
            59 | 61 | 76 => [jump(self.d), None],
            25..=32 | 56..=58 | 77..=80 => [jump(self.d), Some(self.next)],
            _ => [Some(self.next), None],
        }
    }
}

/// A point at which a frame can be suspended.
#[derive(Clone, Copy)]
pub struct Pause {
    pub pc: u32,
    /// The number of registers below the call.
    pub slots: usize,
    pub link: Link,
    /// The registers that may be read after it.
    pub live: Registers,
}

/// Every call of a function, by the `pc` that a frame has during it.
pub fn pauses(proto: &Proto) -> Vec<Pause> {
    let steps: Vec<_> = instructions(proto).map(|instruction| (instruction, instruction.effect())).collect();
    let mut live = vec![[0; 4]; proto.code().len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (instruction, (reads, writes)) in steps.iter().rev() {
            let after = instruction.successors().map(|pc| pc.and_then(|pc| live.get(pc).copied()).unwrap_or_default());
            let before = std::array::from_fn(|word| (after[0][word] | after[1][word]) & !writes[word] | reads[word]);
            changed |= std::mem::replace(&mut live[instruction.pc], before) != before;
        }
    }
    let pauses = steps.iter().filter_map(|&(Instruction { pc, op, a, c, aux, next, .. }, _)| match op {
        CALL => Some(Pause { pc: next as u32, slots: a, link: Link::Call(c as i32 - 1), live: *live.get(next)? }),
        FORGLOOP => {
            Some(Pause { pc: pc as u32 + 1, slots: a + 3, link: Link::Iterator(aux as i32 & 255), live: live[pc] })
        }
        _ => None,
    });
    pauses.collect()
}

/// What the interpreter takes some registers to hold, without looking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// A numeric loop's limit, step and counter.
    Numbers,
    /// A generic loop's iterator, state and position.
    Iteration,
    /// A table that is being built.
    List,
}

/// Each such run of registers: the `pc`s that a frame can have meanwhile, and the first register.
pub fn trusted(proto: &Proto) -> Vec<(Range<usize>, usize, Trust)> {
    let mut made = [0; 256];
    let trusted = instructions(proto).filter_map(|Instruction { pc, op, a, d, .. }| {
        let body = (pc + 2).saturating_add_signed(d);
        match op {
            NEWTABLE => made[a] = pc,
            SETLIST => return Some((made[a] + 1..pc + 1, a, Trust::List)),
            FORNLOOP => return Some((body..pc + 1, a, Trust::Numbers)),
            FORGLOOP => return Some((body..pc + 2, a, Trust::Iteration)),
            _ => {}
        }
        None
    });
    trusted.collect()
}

/// Whether two functions differ only in their lines and literal constants, so that a frame of one can go on in the
/// other.
pub fn same_but_for_constants(old: &Proto, new: &Proto) -> bool {
    fn essence(proto: &Proto, instruction: Instruction) -> ([usize; 5], Vec<&[u8]>) {
        let Instruction { op, a, b, c, aux, .. } = instruction;
        let name = |index: u32| proto.string_constant(index as usize);
        let (op, aux_bits) = (usize::from(op), aux as usize);
        match instruction.op {
            // Any literal: nil, a boolean that does not jump, a number or a constant.
            2 | 4 | 5 => ([5, a, 0, 0, 0], Vec::new()),
            3 if c == 0 => ([5, a, 0, 0, 0], Vec::new()),
            // Globals, fields and methods, by name.
            7 | 8 | 15 | 16 | 20 => ([op, a, b, 0, 0], vec![name(aux)]),
            12 => ([op, a, 0, 0, 0], (0..aux >> 30).map(|part| name(aux >> (20 - 10 * part) & 1023)).collect()),
            GETUPVAL | SETUPVAL => ([op, a, 0, 0, 0], proto.upvalue_names().nth(b).into_iter().collect()),
            CAPTURE if a == 2 => ([op, a, 0, 0, 0], proto.upvalue_names().nth(b).into_iter().collect()),
            // Operators with a constant.
            39..=44 | 47 | 48 | 82 => ([op, a, b, 0, 0], Vec::new()),
            71 | 72 => ([op, a, 0, c, 0], Vec::new()),
            // Table templates, LOADKX and FASTCALL2K.
            54 | 66 => ([op, a, 0, 0, 0], Vec::new()),
            75 => ([op, a, b, c, 0], Vec::new()),
            // Comparisons with a constant.
            77..=80 => ([77, a, b, c, aux_bits >> 31], Vec::new()),
            _ => ([op, a, b, c, aux_bits], Vec::new()),
        }
    }
    old.parameters() == new.parameters()
        && old.code().len() == new.code().len()
        && instructions(old).zip(instructions(new)).all(|(a, b)| essence(old, a) == essence(new, b))
}

/// For each upvalue, whether the function or one inside it assigns it.
pub fn assigned_upvalues(proto: &Proto) -> Vec<bool> {
    let mut assigned = vec![false; proto.upvalue_names().count()];
    let (children, mut captures) = (proto.children(), Vec::new().into_iter());
    for Instruction { op, a, b, d, .. } in instructions(proto) {
        match op {
            SETUPVAL => assigned[b] = true,
            // Luau limits how deeply functions nest.
            NEWCLOSURE => captures = assigned_upvalues(&children[d as usize]).into_iter(),
            CAPTURE if captures.next() == Some(true) && a == 2 => assigned[b] = true,
            _ => {}
        }
    }
    assigned
}

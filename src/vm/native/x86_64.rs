//! AVX2 and AVX-512 code.
//!
//! `rdi`, `rsi`, `rdx` and `rcx` hold a function's arguments. In a loop, `r8` has the vectors still
//! to come, and `rax` points at the present one in the first block. `r9` is scratch at its head.
//! For texel loads, `r10` points at a view's entries and [`OFFSETS`] hold a place in them.

mod codes;

use iced_x86::Code::*;
use iced_x86::Register::{
    EDX, K1, R8, R9, R10, R11, RAX, RBP, RBX, RCX, RDI, RDX, RSI, XMM0, YMM0, ZMM0,
};
use iced_x86::{Encoder, IcedError, Instruction, MemoryOperand};

use self::codes::*;
use super::target::{Address, Form, Primitive, Register, Source, Target, VectorUnit};
use crate::ir::{Op, Word};
use crate::math::{Backend, Lane};
use crate::vm::live::QUAD_LANES;
use crate::vm::schedule::Gather;

/// One for each quad of a vector.
const OFFSETS: [iced_x86::Register; 4] = [R9, R11, RBX, RBP];
/// Those of them that the caller expects back.
const PRESERVED: [iced_x86::Register; 2] = [RBX, RBP];

pub struct Assembler {
    is_avx512: bool,
    encoder: Encoder,
    length: usize,
    loop_start: usize,
    /// Where the jumps are that wait for the end of the loop's body, and for the function's.
    skip: Option<usize>,
    returns: Vec<usize>,
    /// What the last load left in registers. A texel's neighbours are loaded from the same.
    view: Option<u32>,
    offsets: Option<Address>,
}

/// Makes an instruction whose operand after the `;` is a register or memory.
macro_rules! with_source {
    ($self:ident, $with:ident($code:expr, $($register:expr),+; $source:expr $(, $extra:expr)?)) => {
        match $source {
            Source::Register(last) => Instruction::$with($code, $($register,)+ $self.vector(last) $(, $extra)?),
            Source::Memory(address) => Instruction::$with($code, $($register,)+ $self.operand(address) $(, $extra)?),
        }
    };
}

type Made = Result<Instruction, IcedError>;

impl Target for Assembler {
    fn new(backend: Backend) -> Option<Self> {
        backend.level().as_avx2().map(|_| Self {
            is_avx512: backend.level().as_avx512().is_some(),
            encoder: Encoder::new(64),
            length: 0,
            loop_start: 0,
            skip: None,
            returns: Vec::new(),
            view: None,
            offsets: None,
        })
    }

    fn unit(&self) -> VectorUnit {
        let (lanes, registers, scalar_lanes) = self.choose(((8, 16, 8), (16, 32, 1)));
        let compounds = self.choose::<&[Op]>((&[], &[Op::Min, Op::Max]));
        VectorUnit { lanes, copies: 1, registers, scalar_lanes, compounds }
    }

    fn rewrite<L: Lane>(_: Op, _: [L; 3]) -> Option<L> {
        None
    }

    fn form(&self, primitive: Primitive) -> Form {
        let (memory, overwrites) = match primitive {
            Primitive::Shift(..) => (self.choose((0, 0b001)), 0),
            Primitive::Quad(_) => (0b001, 0),
            // A pair is too wide for a shared slot.
            Primitive::Gather(Gather::Zip { pairs: true, .. }) => (0, 0),
            Primitive::Gather(_) => (0b010, 0),
            Primitive::Op(Op::Select) if !self.is_avx512 => (0b010, 0),
            Primitive::Op(Op::Min | Op::Max) => (0, 0b001),
            Primitive::Op(op) => match op.arity() {
                3 => (0b111, 0b111),
                2 if op.commutes() => (0b011, 0),
                2 if !is_reversed(op) => (0b010, 0),
                _ => (0b001, 0),
            },
        };
        Form { memory, overwrites }
    }

    fn begin_function(&mut self) -> usize {
        let entry = self.length;
        (self.view, self.offsets) = (None, None);
        for register in PRESERVED {
            self.emit(Instruction::with1(Push_r64, register));
        }
        entry
    }

    fn end_function(&mut self) {
        std::mem::take(&mut self.returns).into_iter().for_each(|jump| self.land(jump));
        for register in PRESERVED.into_iter().rev() {
            self.emit(Instruction::with1(Pop_r64, register));
        }
        self.emit(Instruction::with2(Mov_r64_rm64, RAX, RDX));
        self.emit(Ok(Instruction::with(VEX_Vzeroupper)));
        self.emit(Ok(Instruction::with(Retnq)));
    }

    fn begin_loop(&mut self, mask: Option<Address>) {
        self.emit(Instruction::with2(Mov_r64_rm64, R8, RDX));
        if mask.is_some() {
            self.emit(Instruction::with2(Xor_r32_rm32, EDX, EDX));
        }
        (self.loop_start, self.view, self.offsets) = (self.length, None, None);
        self.emit(Instruction::with2(Tzcnt_r64_rm64, R9, R8));
        // A quad takes sixteen bytes.
        for (base, index, scale) in [(R9, R9, 1), (RDI, RAX, 8)] {
            let sum = MemoryOperand::with_base_index_scale(base, index, scale);
            self.emit(Instruction::with2(Lea_r64_m, RAX, sum));
        }
        let Some(mask) = mask else { return };
        self.copy(0, Source::Memory(mask));
        if self.is_avx512 {
            self.emit(Instruction::with2(EVEX_Vpmovd2m_kr_zmm, K1, ZMM0));
            self.emit(Instruction::with2(VEX_Kortestw_kr_kr, K1, K1));
        } else {
            self.emit(Instruction::with2(VEX_Vtestps_ymm_ymmm256, YMM0, YMM0));
        }
        self.skip = Some(self.jump_if_zero());
        self.emit(Instruction::with2(Bts_rm64_r64, RDX, R9));
    }

    fn end_loop(&mut self) {
        (self.view, self.offsets) = (None, None);
        let narrows = self.skip.take().map(|jump| self.land(jump)).is_some();
        self.emit(Instruction::with2(VEX_Blsr_r64_rm64, R8, R8));
        self.emit(Instruction::with_branch(Jne_rel32_64, self.loop_start as u64));
        if narrows {
            self.emit(Instruction::with2(Test_rm64_r64, RDX, RDX));
            let jump = self.jump_if_zero();
            self.returns.push(jump);
        }
    }

    fn copy(&mut self, to: Register, from: Source) {
        let to = self.vector(to);
        self.emit(match from {
            Source::Memory(address @ Address::Shared(_)) if self.is_avx512 => {
                Instruction::with2(EVEX_Vbroadcastss_zmm_k1z_xmmm32, to, self.plain(address))
            }
            _ => {
                let code = self.choose((VEX_Vmovaps_ymm_ymmm256, EVEX_Vmovaps_zmm_k1z_zmmm512));
                with_source!(self, with2(code, to; from))
            }
        });
    }

    fn store(&mut self, to: Address, from: Register) {
        self.offsets = None;
        let code = self.choose((VEX_Vmovaps_ymmm256_ymm, EVEX_Vmovaps_zmmm512_k1z_zmm));
        self.emit(Instruction::with2(code, self.plain(to), self.vector(from)));
    }

    fn compute(&mut self, primitive: Primitive, to: Register, args: &[Source]) {
        let last = match (primitive, args) {
            (Primitive::Quad(pattern), &[from]) => {
                let order = pattern.iter().rev().fold(0, |all, &lane| all << 2 | i32::from(lane));
                with_source!(self, with3(self.choose(PERMUTE_CODES), self.vector(to); from, order))
            }
            (Primitive::Shift(op, count), &[from]) => {
                with_source!(self, with3(self.choose(shift_codes(op)), self.vector(to); from, count))
            }
            (Primitive::Gather(Gather::Load { view, lane, bytes }), &[Source::Memory(offsets)]) => {
                return self.load_entries(to, view, offsets.of_lane(lane.into()), bytes);
            }
            (Primitive::Gather(gather), &[a, b]) => {
                with_source!(self, with3(self.choose(gather_codes(gather)), self.vector(to), self.held(a); b))
            }
            (Primitive::Op(op), &[a]) => self.unary(op, to, a),
            (Primitive::Op(op), &[a, b]) => self.binary(op, to, a, b),
            (Primitive::Op(op), &[a, b, c]) => self.ternary(op, to, [a, b, c]),
            _ => unreachable!("a primitive has its arity"),
        };
        self.emit(last);
    }

    fn finish(mut self) -> Vec<u8> {
        self.encoder.take_buffer()
    }
}

impl Assembler {
    fn unary(&self, op: Op, to: Register, a: Source) -> Made {
        const QUIETLY: i32 = 8;
        let (code, to) = (self.choose(unary_codes(op)), self.vector(to));
        match [Op::Round, Op::Floor, Op::Ceil, Op::Trunc].iter().position(|&known| known == op) {
            Some(mode) => with_source!(self, with3(code, to; a, QUIETLY | mode as i32)),
            None => with_source!(self, with2(code, to; a)),
        }
    }

    /// Emits all but the last instruction.
    fn binary(&mut self, op: Op, to: Register, a: Source, b: Source) -> Made {
        let swap = is_reversed(op) || matches!(a, Source::Memory(_));
        let (a, b) = if swap { (self.held(b), a) } else { (self.held(a), b) };
        let (code, to) = (self.choose(binary_codes(op)), self.vector(to));
        // AVX-512 compares into a mask register.
        let verdict = self.choose((to, K1));
        let comparison = match op {
            Op::Equal => with_source!(self, with4(code, verdict, a; b, 0)),
            Op::Less => with_source!(self, with4(code, verdict, a; b, 1)),
            Op::LessEqual => with_source!(self, with4(code, verdict, a; b, 2)),
            Op::NotEqual => with_source!(self, with4(code, verdict, a; b, 4)),
            Op::IntLess | Op::IntEqual => with_source!(self, with3(code, verdict, a; b)),
            Op::Min | Op::Max => {
                // Where `b` is NaN, `a` stays.
                let (b, compare) = (self.held(b), self.choose(binary_codes(Op::Equal)));
                self.emit(Instruction::with4(compare, K1, b, b, 0));
                let mut masked = Instruction::with3(code, to, a, b)?;
                masked.set_op_mask(K1);
                return Ok(masked);
            }
            _ => return with_source!(self, with3(code, to, a; b)),
        };
        if !self.is_avx512 {
            return comparison;
        }
        self.emit(comparison);
        Instruction::with2(EVEX_Vpmovm2d_zmm_kr, to, K1)
    }

    fn ternary(&self, op: Op, to: Register, args: [Source; 3]) -> Made {
        if op == Op::Select && !self.is_avx512 {
            let (to, mask, b) = (self.vector(to), self.held(args[0]), self.held(args[2]));
            return with_source!(self, with4(VEX_Vblendvps_ymm_ymm_ymmm256_ymm, to, b; args[1], mask));
        }
        // The instruction takes the overwritten operand first, and one in memory last.
        let mut order = [0, 1, 2];
        order.sort_by_key(|&at| {
            (args[at] != Source::Register(to), matches!(args[at], Source::Memory(_)))
        });
        let (to, second, third) = (self.vector(to), self.held(args[order[1]]), args[order[2]]);
        if op == Op::Select {
            // The operation itself, run on each operand's column, gives the truth table.
            let mut columns = [Word(0); 3];
            order
                .into_iter()
                .zip([0xf0, 0xcc, 0xaa])
                .for_each(|(at, bits)| columns[at] = Word(bits));
            let table = op.apply(columns).0;
            return with_source!(self, with4(EVEX_Vpternlogd_zmm_k1z_zmm_zmmm512b32_imm8, to, second; third, table));
        }
        let addend = order.iter().position(|&at| at == 2).expect("the order has all three");
        with_source!(self, with3(self.choose(fused_codes(op)[addend]), to, second; third))
    }

    /// `offset` is that of the first quad's entry.
    fn load_entries(&mut self, to: Register, view: u32, offset: Address, bytes: u32) {
        if self.view.replace(view) != Some(view) {
            let place = i64::from(view) * size_of::<usize>() as i64;
            self.emit(Instruction::with2(
                Mov_r64_rm64,
                R10,
                MemoryOperand::with_base_displ(RCX, place),
            ));
        }
        let is_new = self.offsets.replace(offset) != Some(offset);
        let first = self.choose((VEX_Vmovups_xmm_xmmm128, EVEX_Vmovups_xmm_k1z_xmmm128));
        let (insert, whole) = (self.choose(INSERT_CODES), self.vector(to));
        for (quad, index) in (0..self.unit().lanes / QUAD_LANES).zip(OFFSETS) {
            if is_new {
                let offset = self.plain(offset.of_lane(quad * QUAD_LANES));
                self.emit(Instruction::with2(Mov_r32_rm32, low_half(index), offset));
            }
            let entry =
                MemoryOperand::with_base_index_scale_displ_size(R10, index, 1, bytes.into(), 1);
            self.emit(match quad {
                0 => Instruction::with2(first, XMM0 + to as u32, entry),
                _ => Instruction::with4(insert, whole, whole, entry, quad as u32),
            });
        }
    }

    /// Gives its place, for [`Self::land`].
    fn jump_if_zero(&mut self) -> usize {
        let jump = self.length;
        self.emit(Instruction::with_branch(Je_rel32_64, 0));
        jump
    }

    /// Makes an earlier jump come here.
    fn land(&mut self, jump: usize) {
        let (mut bytes, here) = (self.encoder.take_buffer(), self.length);
        self.length = jump;
        self.emit(Instruction::with_branch(Je_rel32_64, here as u64));
        bytes[jump..self.length].copy_from_slice(&self.encoder.take_buffer());
        self.encoder.set_buffer(bytes);
        self.length = here;
    }

    fn choose<T>(&self, (avx2, avx512): (T, T)) -> T {
        if self.is_avx512 { avx512 } else { avx2 }
    }

    fn vector(&self, register: Register) -> iced_x86::Register {
        self.choose((YMM0, ZMM0)) + register as u32
    }

    fn held(&self, source: Source) -> iced_x86::Register {
        let Source::Register(register) = source else { unreachable!("the form wants a register") };
        self.vector(register)
    }

    fn plain(&self, address: Address) -> MemoryOperand {
        let (base, offset) = match address {
            Address::Lanes(offset) => (RAX, offset),
            Address::Shared(offset) | Address::Spill(offset) => (RSI, offset),
        };
        MemoryOperand::with_base_displ(base, offset as i64)
    }

    fn operand(&self, address: Address) -> MemoryOperand {
        let is_broadcast = self.is_avx512 && matches!(address, Address::Shared(_));
        MemoryOperand { is_broadcast, ..self.plain(address) }
    }

    fn emit(&mut self, instruction: Made) {
        let encoded = instruction
            .and_then(|instruction| self.encoder.encode(&instruction, self.length as u64));
        self.length += encoded.expect("the operands fit the instruction");
    }
}

/// x86 has only `!a & b` and `a > b`.
fn is_reversed(op: Op) -> bool {
    matches!(op, Op::AndNot | Op::IntLess)
}

fn low_half(register: iced_x86::Register) -> iced_x86::Register {
    iced_x86::Register::EAX + (register as u32 - RAX as u32)
}

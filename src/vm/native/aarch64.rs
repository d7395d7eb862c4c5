//! NEON code.
//!
//! `x0` to `x3` hold a function's arguments. In a loop, `x6` has the groups still to come, and `x4`
//! points at the present one in the first block. `x5`, `x7` and `v31` are scratch.

use asmkit::aarch64::{
    self as a64, Gp, InstId as Id, Mem, d, imm, ptr, ptr_post, ptr_pre, ptr_reg, sp, v, w5, x0, x1,
    x2, x3, x4, x5, x6, x7, x30,
};
use asmkit::{CodeBuffer, CondCode, Label, Operand, OperandCast};

use super::target::{Address, Form, Primitive, Register, Source, Target, VectorUnit};
use crate::ir::Op;
use crate::math::{Backend, Lane};
use crate::vm::schedule::Gather;

const LANES: usize = 4;
/// Vectors this narrow must share the loop's own instructions and the loads of constants.
const COPIES: usize = 4;
const VECTOR_BYTES: usize = 16;
const SCRATCH: Register = 31;
/// The first of each pair of registers whose low halves the caller expects back.
const PRESERVED: [u32; 4] = [8, 10, 12, 14];

pub struct Assembler {
    buffer: CodeBuffer,
    exit: Label,
    loop_start: Label,
    /// Where a dropped vector goes on, if the loop has a mask.
    skip: Option<Label>,
}

macro_rules! emit {
    ($self:ident, $id:expr $(, $operand:expr)*) => {
        emit(&mut $self.buffer, $id.into(), &[$($operand.as_operand()),*])
    };
}

impl Target for Assembler {
    fn new(_: Backend) -> Option<Self> {
        let mut buffer = CodeBuffer::host();
        let unused = buffer.get_label();
        Some(Self { buffer, exit: unused, loop_start: unused, skip: None })
    }

    fn unit(&self) -> VectorUnit {
        use Op::{FloatToInt, FloatToUint, UintLess, UintToFloat};
        let compounds = &[FloatToInt, FloatToUint, UintLess, UintToFloat];
        VectorUnit {
            lanes: LANES,
            copies: COPIES,
            registers: SCRATCH,
            scalar_lanes: LANES,
            compounds,
        }
    }

    /// NEON's own minimum and maximum treat NaNs and zeros otherwise.
    fn rewrite<L: Lane>(op: Op, [a, b, c]: [L; 3]) -> Option<L> {
        Some(match op {
            Op::Lesser => a.less(b).select(a, b),
            Op::Greater => b.less(a).select(a, b),
            Op::Min => b.equal(b).and_not(a.less(b)).select(b, a),
            Op::Max => b.equal(b).and_not(b.less(a)).select(b, a),
            Op::NotEqual => a.equal(b).not(),
            Op::MulSub => a.mul_add(b, c.neg()),
            Op::Chop => a.less(-(i32::MIN as f32)).select(a.float_to_int(), i32::MIN),
            _ => return None,
        })
    }

    fn form(&self, primitive: Primitive) -> Form {
        let overwrites = match primitive {
            Primitive::Op(Op::Select) => 0b111,
            Primitive::Op(Op::MulAdd | Op::NegMulAdd) => 0b100,
            _ => 0,
        };
        Form { memory: 0, overwrites }
    }

    fn begin_function(&mut self) -> usize {
        let entry = self.buffer.cur_offset() as usize;
        self.exit = self.buffer.get_label();
        for first in PRESERVED {
            emit!(self, Id::Stp_v, d(first), d(first + 1), ptr_pre(sp, -16));
        }
        entry
    }

    fn end_function(&mut self) {
        self.buffer.bind_label(self.exit);
        for first in PRESERVED.into_iter().rev() {
            emit!(self, Id::Ldp_v, d(first), d(first + 1), ptr_post(sp, 16));
        }
        emit!(self, Id::Mov, x0, x2);
        emit!(self, Id::Ret, x30);
    }

    fn begin_loop(&mut self, mask: Option<Address>) {
        emit!(self, Id::Mov, x6, x2);
        self.loop_start = self.buffer.get_label();
        self.buffer.bind_label(self.loop_start);
        emit!(self, Id::Rbit, x4, x6);
        emit!(self, Id::Clz, x4, x4);
        // A quad takes sixteen bytes.
        emit!(self, Id::Add, x4, x0, x4, imm(4));
        let Some(mask) = mask else { return };
        let (body, skip) = (self.buffer.get_label(), self.buffer.get_label());
        self.access(Id::Ldr_v, 0, mask);
        for copy in 1..COPIES {
            self.access(Id::Ldr_v, SCRATCH, mask.of_lane(copy * LANES));
            self.operation(Op::Or, 0, [0, SCRATCH, 0]);
        }
        emit!(self, Id::Umaxp_v, words(0), words(0), words(0));
        emit!(self, Id::Fmov_v, x5, d(0));
        emit!(self, Id::Cbnz, x5, body);
        emit!(self, Id::Neg, x5, x6);
        emit!(self, Id::And, x5, x5, x6);
        emit!(self, Id::Eor, x2, x2, x5);
        emit!(self, Id::Cbnz, x2, skip);
        // Only this kind of branch reaches the end of any function.
        emit!(self, Id::B, self.exit);
        self.buffer.bind_label(body);
        self.skip = Some(skip);
    }

    fn end_loop(&mut self) {
        self.skip.take().into_iter().for_each(|skip| self.buffer.bind_label(skip));
        emit!(self, Id::Sub, x5, x6, imm(1));
        emit!(self, Id::Ands, x6, x6, x5);
        emit!(self, Id::B.with_cc(CondCode::NE), self.loop_start);
    }

    fn copy(&mut self, to: Register, from: Source) {
        match from {
            Source::Register(from) => emit!(self, Id::Mov_v, bytes(to), bytes(from)),
            Source::Memory(address) => self.access(Id::Ldr_v, to, address),
        }
    }

    fn store(&mut self, to: Address, from: Register) {
        self.access(Id::Str_v, from, to);
    }

    fn compute(&mut self, primitive: Primitive, to: Register, args: &[Source]) {
        if let (Primitive::Gather(Gather::Load { view, lane, bytes }), &[Source::Memory(offsets)]) =
            (primitive, args)
        {
            return self.load_entry(to, view, offsets.of_lane(lane.into()), bytes);
        }
        let [a, b, c] = [0, 1, 2].map(|at| match args[at % args.len()] {
            Source::Register(register) => register,
            Source::Memory(_) => unreachable!("the form wants a register"),
        });
        match primitive {
            Primitive::Op(op) => self.operation(op, to, [a, b, c]),
            Primitive::Shift(op, count) => {
                let id = match op {
                    Op::ShiftLeft => Id::Shl_v,
                    Op::UintShiftRight => Id::Ushr_v,
                    _ => Id::Sshr_v,
                };
                emit!(self, id, words(to), words(a), imm(count));
            }
            Primitive::Gather(Gather::Zip { pairs, high }) => {
                let [to, a, b] =
                    [to, a, b].map(|it| if pairs { words(it).d2() } else { words(it) });
                emit!(self, if high { Id::Zip2_v } else { Id::Zip1_v }, to, a, b);
            }
            Primitive::Gather(_) => emit!(self, Id::Umin_v, words(to), words(a), words(b)),
            Primitive::Quad([lane, rest @ ..]) if rest == [lane; 3] => {
                emit!(self, Id::Dup_v, words(to), words(a).s_at(lane.into()));
            }
            Primitive::Quad(pattern) => {
                for (lane, from) in (0..).zip(pattern) {
                    emit!(self, Id::Ins_v, words(SCRATCH).s_at(lane), words(a).s_at(from.into()));
                }
                self.copy(to, Source::Register(SCRATCH));
            }
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.buffer.finish().expect("every branch reaches its label").data().to_vec()
    }
}

impl Assembler {
    fn operation(&mut self, op: Op, to: Register, [a, b, c]: [Register; 3]) {
        match op {
            Op::Select if to == a => emit!(self, Id::Bsl_v, bytes(to), bytes(b), bytes(c)),
            Op::Select if to == b => emit!(self, Id::Bif_v, bytes(to), bytes(c), bytes(a)),
            Op::Select => emit!(self, Id::Bit_v, bytes(to), bytes(b), bytes(a)),
            Op::And | Op::AndNot | Op::Or | Op::Xor => {
                emit!(self, instruction(op), bytes(to), bytes(a), bytes(b));
            }
            // NEON has only `a > b`, and shifts right by a negative count.
            Op::Less | Op::LessEqual | Op::IntLess | Op::UintLess => {
                emit!(self, instruction(op), words(to), words(b), words(a));
            }
            Op::UintShiftRight | Op::IntShiftRight => {
                emit!(self, Id::Neg_v, words(SCRATCH), words(b));
                emit!(self, instruction(op), words(to), words(a), words(SCRATCH));
            }
            _ if op.arity() == 1 => emit!(self, instruction(op), words(to), words(a)),
            _ => emit!(self, instruction(op), words(to), words(a), words(b)),
        }
    }

    fn load_entry(&mut self, to: Register, view: u32, offset: Address, bytes: u32) {
        let place = self.place(locate(offset), size_of::<u32>());
        emit!(self, Id::Ldr, w5, place);
        emit!(self, Id::Ldr, x7, ptr(x3, view as i32 * size_of::<usize>() as i32));
        if bytes == 0 {
            return emit!(self, Id::Ldr_v, v(to as u32), ptr_reg(x7, x5));
        }
        emit!(self, Id::Add, x7, x7, x5);
        let entry = self.place((x7, bytes as usize), VECTOR_BYTES);
        emit!(self, Id::Ldr_v, v(to as u32), entry);
    }

    /// A load or a store.
    fn access(&mut self, id: Id, register: Register, address: Address) {
        let place = self.place(locate(address), VECTOR_BYTES);
        emit!(self, id, v(register as u32), place);
    }

    /// An instruction's own offset counts to 4,095 of what it moves. The rest is added in `x5`.
    fn place(&mut self, (base, offset): (Gp, usize), size: usize) -> Mem {
        let near = offset % (size << 12);
        if near == offset {
            return ptr(base, near as i32);
        }
        emit!(self, Id::Mov, x5, imm((offset - near) as i64));
        emit!(self, Id::Add, x5, base, x5);
        ptr(x5, near as i32)
    }
}

fn locate(address: Address) -> (Gp, usize) {
    match address {
        Address::Lanes(offset) => (x4, offset),
        Address::Shared(offset) | Address::Spill(offset) => (x1, offset),
    }
}

fn emit(buffer: &mut CodeBuffer, id: u32, operands: &[&Operand]) {
    a64::Assembler::new(buffer).try_emit_n(id, operands).expect("the operands fit the instruction");
}

fn words(register: Register) -> a64::Vec {
    v(register as u32).s4()
}

fn bytes(register: Register) -> a64::Vec {
    v(register as u32).b16()
}

fn instruction(op: Op) -> Id {
    match op {
        Op::Add => Id::Fadd_v,
        Op::Sub => Id::Fsub_v,
        Op::Mul => Id::Fmul_v,
        Op::Div => Id::Fdiv_v,
        Op::MulAdd => Id::Fmla_v,
        Op::NegMulAdd => Id::Fmls_v,
        Op::Sqrt => Id::Fsqrt_v,
        Op::Floor => Id::Frintm_v,
        Op::Ceil => Id::Frintp_v,
        Op::Trunc => Id::Frintz_v,
        Op::Round => Id::Frintn_v,
        Op::Lesser => Id::Fmin_v,
        Op::Greater => Id::Fmax_v,
        Op::Less => Id::Fcmgt_v,
        Op::LessEqual => Id::Fcmge_v,
        Op::Equal => Id::Fcmeq_v,
        Op::IntAdd => Id::Add_v,
        Op::IntSub => Id::Sub_v,
        Op::IntMul => Id::Mul_v,
        Op::IntLess => Id::Cmgt_v,
        Op::UintLess => Id::Cmhi_v,
        Op::IntEqual => Id::Cmeq_v,
        Op::And => Id::And_v,
        Op::AndNot => Id::Bic_v,
        Op::Or => Id::Orr_v,
        Op::Xor => Id::Eor_v,
        Op::ShiftLeft | Op::UintShiftRight => Id::Ushl_v,
        Op::IntShiftRight => Id::Sshl_v,
        Op::IntToFloat => Id::Scvtf_v,
        Op::UintToFloat => Id::Ucvtf_v,
        Op::FloatToInt => Id::Fcvtzs_v,
        Op::FloatToUint => Id::Fcvtzu_v,
        _ => unreachable!("{op:?} is no primitive"),
    }
}

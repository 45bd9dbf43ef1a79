//! What all functions of a program share: types, tags, globals and the list of functions.
//!
//! Memory has two shapes. A *buffer* is [`BUFFER`] bytes of numbers, most of them small enough to
//! serve as a bound or an index. A *record* is a header of pointers, and then a buffer.

use fastrand::Rng;
use jettison_graph::{
    AddressSpace, Align, Behaviour, BehaviourData, Builtin, Capture, CompoundData, Constant,
    Context, DataLayout, Delta, Float, Linkage, Module, Passing, PooledData, Shape, Symbol,
    SymbolData, SymbolKind, Tbaa, TbaaData, TbaaTypeData, Touch, Traits, Type,
};

use super::Host;
use super::body::Kind;
use super::style::Style;
use crate::interpret::{ERRNO, EXIT, HALT, OUTPUT};
use crate::program::{Decoy, OUTSIDE, Program, Unit};

pub const BUFFER: i64 = 192;
pub const HEADER: i64 = 40;

/// The pointers in a header: a base, a cursor, a limit, the next record, and a callback.
pub const SLOTS: [(i64, Kind); 5] =
    [(0, Kind::Data), (8, Kind::Data), (16, Kind::Data), (24, Kind::Record), (32, Kind::Code)];

#[derive(Clone, Copy)]
pub struct Function {
    pub symbol: Symbol,
    /// Whether it returns a pointer to data, and not its checksum.
    pub returns_pointer: bool,
    /// Whether its second argument is a buffer passed by value.
    pub by_value: bool,
}

pub struct World {
    pub rng: Rng,
    pub host: Host,
    pub style: Style,
    pub program: Program,
    pub units: Unit,
    /// The integer type that is as wide as a pointer.
    pub word: Type,
    /// The types of accesses.
    pub types: Vec<Type>,
    /// The tags for `i32`, and then those for other types.
    pub tags: [Vec<Tbaa>; 2],
    pub variables: Vec<(Symbol, Kind)>,
    /// A function calls those before it, and itself. Pointers lead only to the first `leaves`.
    pub functions: Vec<Function>,
    pub leaves: usize,
    /// For each unit, a function that prints some of its internal variables.
    pub reports: Vec<Symbol>,
    /// Small functions of a pointer and a number. The first is `speculatable`.
    pub helpers: Vec<Symbol>,
    pub quit: Symbol,
}

impl World {
    pub fn new(mut rng: Rng, host: Host) -> Self {
        let foreign = host == Host::Interpreter;
        let bits = if foreign && rng.u32(..4) == 0 { 32 } else { 64 };
        let space = AddressSpace { pointer_bits: bits, index_bits: bits, integral: true };
        let layout =
            DataLayout { big_endian: foreign && rng.u32(..3) == 0, spaces: vec![(0, space)] };
        let mut context = Context { layout, ..Context::default() };
        let quit = context.declare_function("quit");
        let mut program = Program::new(Module { context, graphs: Vec::new() }, Vec::new());
        program.homes[quit] = OUTSIDE;
        let mut world = Self {
            style: Style::new(&mut rng),
            units: if rng.u32(..4) == 0 { 2 } else { 1 },
            rng,
            host,
            program,
            word: Type::Int(bits),
            types: Vec::new(),
            tags: Default::default(),
            variables: Vec::new(),
            functions: Vec::new(),
            leaves: 0,
            reports: Vec::new(),
            helpers: Vec::new(),
            quit,
        };
        world.make_types();
        world.make_tags();
        world.make_functions();
        world.make_variables();
        world
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn context(&self) -> &Context {
        &self.program.module.context
    }

    pub fn context_mut(&mut self) -> &mut Context {
        &mut self.program.module.context
    }

    pub fn size(&self, ty: Type) -> i64 {
        self.context().size_of(ty).expect("generated types have a size") as i64
    }

    pub fn can_name(&self, unit: Unit, symbol: Symbol) -> bool {
        self.program.homes[symbol] == unit
            || self.context().symbols[symbol].linkage != Linkage::Internal
    }

    fn compound(&mut self, shape: Shape, size: i64) -> Type {
        let data = CompoundData { shape, size: Some(size as u64) };
        Type::Compound(self.context_mut().compounds.push(data))
    }

    fn array(&mut self, element: Type, length: i64) -> Type {
        let stride = self.size(element);
        let shape = Shape::Array { element, stride: stride as u64, length: length as u64 };
        self.compound(shape, stride * length)
    }

    fn make_types(&mut self) {
        let (single, double) = (Type::Float(Float::Single), Type::Float(Float::Double));
        let padded = self.compound(Shape::Struct(vec![(0, Type::I16), (4, Type::I32)]), 8);
        let pair = self.array(Type::I16, 2);
        let fields = vec![(0, padded), (8, pair), (12, single)];
        let mut rare = vec![padded, pair, self.compound(Shape::Struct(fields), 16)];
        for (lane, lanes, size) in [
            (Type::I32, 2, 8),
            (Type::I16, 4, 8),
            (Type::I8, 4, 4),
            (single, 4, 16),
            (Type::BOOL, 8, 1),
        ] {
            rare.push(self.compound(Shape::Vector { lane, lanes }, size));
        }
        rare.extend([single, double, Type::BOOL, Type::Int(20), Type::Int(24), Type::Int(128)]);
        rare.retain(|_| self.rng.u32(..3) == 0);
        self.types = [&[Type::I8, Type::I8, Type::I16, Type::I64], rare.as_slice()].concat();
    }

    fn make_tags(&mut self) {
        let context = self.context_mut();
        let mut kind = |name: &str, fields: &[_]| {
            context.tbaa_types.push(TbaaTypeData { name: name.into(), fields: fields.to_vec() })
        };
        let (root, other_root) = (kind("root", &[]), kind("other root", &[]));
        let (byte, alien) =
            (kind("omnipotent char", &[(0, root)]), kind("alien", &[(0, other_root)]));
        let [int, float, pointer] =
            ["int", "float", "any pointer"].map(|it| kind(it, &[(0, byte)]));
        let pair = kind("pair", &[(0, int), (4, int)]);
        let outer = kind("outer", &[(0, float), (4, pair), (12, int)]);
        let mut tags = |list: &[(_, _, u64)]| -> Vec<_> {
            let data = |&(base, access, offset)| TbaaData { base, access, offset, constant: false };
            list.iter().map(|it| context.tbaa.push(data(it))).collect()
        };
        self.tags = [
            tags(&[
                (int, int, 0),
                (float, float, 0),
                (pair, int, 0),
                (pair, int, 4),
                (outer, int, 8),
                (outer, int, 12),
            ]),
            tags(&[(pointer, pointer, 0), (byte, byte, 0), (alien, alien, 0)]),
        ];
    }

    fn declare(&mut self, name: &str, unit: Unit, linkage: Linkage, kind: SymbolKind) -> Symbol {
        let exposed = unit != OUTSIDE && linkage == Linkage::Exported && self.chance(10);
        let data = SymbolData { name: name.into(), kind, linkage, exposed };
        let symbol = self.context_mut().symbols.push(data);
        self.program.homes[symbol] = unit;
        symbol
    }

    pub fn declare_function(&mut self, name: &str, unit: Unit, linkage: Linkage) -> Symbol {
        self.declare(name, unit, linkage, SymbolKind::Function)
    }

    /// The symbol of a library function or intrinsic, or of [`HALT`].
    pub fn named(&mut self, name: &str) -> Symbol {
        let known = self.context().symbols.iter().find(|it| &*it.1.name == name).map(|it| it.0);
        known.unwrap_or_else(|| self.declare_function(name, OUTSIDE, Linkage::Declared))
    }

    fn some_home(&mut self) -> (Unit, Linkage) {
        match self.rng.u32(..10) {
            0..3 => (OUTSIDE, Linkage::Exported),
            3..6 => (self.rng.u8(1..=self.units), Linkage::Exported),
            _ => (self.rng.u8(1..=self.units), Linkage::Internal),
        }
    }

    fn make_functions(&mut self) {
        let count = self.rng.usize(3..=6);
        self.leaves = self.rng.usize(1..=2);
        for rank in 0..count {
            let (unit, linkage) = match rank {
                0 => (self.rng.u8(..=self.units), Linkage::Exported),
                _ if rank == count - 1 => (1, Linkage::Exported),
                _ => self.some_home(),
            };
            let symbol = self.declare_function(&format!("f{rank}"), unit, linkage);
            let special = rank >= self.leaves;
            let (returns_pointer, by_value) =
                (special && self.chance(15), special && self.chance(6));
            self.functions.push(Function { symbol, returns_pointer, by_value });
        }
    }

    fn make_variables(&mut self) {
        let mut wanted = vec![(Kind::Data, true), (Kind::Data, true), (Kind::Record, true)];
        wanted.extend([(Kind::Record, true), (Kind::Table, false), (Kind::Cell, false)]);
        for _ in 0..self.rng.u32(..5) {
            wanted.push((self.pick(&[Kind::Data, Kind::Record, Kind::Cell, Kind::Cell]), false));
        }
        for (kind, outside) in wanted {
            let (unit, linkage) =
                if outside { (OUTSIDE, Linkage::Exported) } else { self.some_home() };
            let name = format!("g{}", self.variables.len());
            let symbol = self.declare(&name, unit, linkage, SymbolKind::Unknown);
            self.variables.push((symbol, kind));
            let (ty, initializer) = match kind {
                Kind::Cell => (Type::I32, Constant::Bits(self.rng.u64(..6))),
                Kind::Data => self.buffer(),
                _ => self.record(unit),
            };
            let constant = kind == Kind::Table && self.chance(70);
            self.define(symbol, ty, Some(initializer), constant);
            if unit == OUTSIDE && self.chance(15) {
                let linkage = Linkage::Replaceable;
                self.program.decoys.push(Decoy { unit: 1, symbol, linkage, body: None });
            }
        }
        for name in [HALT, ERRNO] {
            let symbol = self.declare(name, OUTSIDE, Linkage::Exported, SymbolKind::Unknown);
            self.define(symbol, Type::I32, Some(Constant::Bits(0)), false);
            if name == ERRNO && self.chance(20) {
                self.variables.push((symbol, Kind::Cell));
            }
        }
        let absent = self.declare("absent", OUTSIDE, Linkage::MaybeAbsent, SymbolKind::Unknown);
        self.define(absent, Type::I32, None, false);
    }

    fn define(&mut self, symbol: Symbol, ty: Type, initializer: Option<Constant>, constant: bool) {
        let size = self.size(ty) as u64;
        let align = Align::of(size.min(8));
        let delta =
            Delta { ty, size: Some(size), align, initializer, constant, thread_local: false };
        self.context_mut().symbols[symbol].kind = SymbolKind::Variable(delta);
    }

    fn pooled(&mut self, data: PooledData) -> Constant {
        Constant::Pooled(self.context_mut().constants.push(data))
    }

    fn buffer(&mut self) -> (Type, Constant) {
        let wild = self.pick(&[0, 10, 50]);
        let words: Vec<_> = (0..BUFFER / 4)
            .map(|_| if self.chance(wild) { self.rng.u32(..) } else { self.rng.u32(..10) })
            .collect();
        let big = self.context().layout.big_endian;
        let bytes =
            words.iter().flat_map(|it| if big { it.to_be_bytes() } else { it.to_le_bytes() });
        let constant = match self.rng.u32(..10) {
            0 => Constant::Bits(0),
            1..4 => self.pooled(PooledData::Parts(
                words.iter().map(|&it| Constant::Bits(it.into())).collect(),
            )),
            _ => self.pooled(PooledData::Bytes(bytes.collect())),
        };
        (self.array(Type::I32, BUFFER / 4), constant)
    }

    fn record(&mut self, unit: Unit) -> (Type, Constant) {
        let mut fields: Vec<_> = SLOTS.iter().map(|slot| (slot.0 as u64, Type::PTR)).collect();
        let (base, next) =
            (self.some_variable(unit, Kind::Data), self.some_variable(unit, Kind::Record));
        let mut parts = [(base, 0), (base, 4 * self.rng.i32(0..3)), (base, 32), (next, 0)].to_vec();
        parts.push((self.some_leaf(unit), 0));
        let mut parts: Vec<_> = parts
            .into_iter()
            .map(|(symbol, offset)| Constant::Address { symbol, offset })
            .collect();
        let (buffer, contents) = self.buffer();
        fields.push((HEADER as u64, buffer));
        parts.push(contents);
        (
            self.compound(Shape::Struct(fields), HEADER + BUFFER),
            self.pooled(PooledData::Parts(parts)),
        )
    }

    /// A variable of this kind that the unit can name. It prefers its own.
    pub fn some_variable(&mut self, unit: Unit, kind: Kind) -> Symbol {
        let own = self.chance(60);
        let mut choices: Vec<_> =
            self.variables.iter().filter(|it| it.1 == kind).map(|it| it.0).collect();
        choices.retain(|&symbol| self.can_name(unit, symbol));
        if own && choices.iter().any(|&symbol| self.program.homes[symbol] == unit) {
            choices.retain(|&symbol| self.program.homes[symbol] == unit);
        }
        if choices.is_empty() {
            self.variables[2 * usize::from(kind == Kind::Table)].0
        } else {
            self.pick(&choices)
        }
    }

    pub fn some_leaf(&mut self, unit: Unit) -> Symbol {
        let leaf = self.functions[self.rng.usize(..self.leaves)].symbol;
        if self.can_name(unit, leaf) { leaf } else { self.functions[0].symbol }
    }

    pub fn intern(&mut self, data: BehaviourData) -> Behaviour {
        let behaviours = &mut self.context_mut().behaviours;
        let known = behaviours.iter().find(|it| *it.1 == data).map(|it| it.0);
        known.unwrap_or_else(|| behaviours.push(data))
    }

    /// The symbol and declared behaviour of a builtin.
    pub fn builtin(&mut self, builtin: Builtin) -> (Symbol, Behaviour) {
        let (none, read, write) = (Touch::empty(), Touch::READ, Touch::WRITE);
        let (name, touches): (_, &[_]) = match builtin {
            Builtin::MemCopy => ("llvm.memcpy", &[write, read, none]),
            Builtin::MemMove => ("llvm.memmove", &[write, read, none]),
            Builtin::MemSet => ("llvm.memset", &[write, none, none]),
            Builtin::LifetimeStart => ("llvm.lifetime.start", &[read | write]),
            Builtin::LifetimeEnd => ("llvm.lifetime.end", &[read | write]),
            Builtin::ScopeDeclaration => ("llvm.experimental.noalias.scope.decl", &[]),
            Builtin::Allocate { count: None, .. } => ("malloc", &[none]),
            Builtin::Allocate { .. } => ("calloc", &[none, none]),
            Builtin::Free(_) => ("free", &[read | write]),
            _ => unimplemented!("no generated program calls {builtin:?}"),
        };
        let mut data = BehaviourData::touching(none, Traits::NO_UNWIND | Traits::WILL_RETURN);
        data.builtin = Some(builtin);
        for &touch in touches {
            data.arguments |= touch;
            data.passing.push(Passing { touch, capture: Capture::None, by_value: None });
        }
        if name.starts_with("llvm.") {
            data.traits |= Traits::NO_FREE | Traits::NO_CALLBACK;
        }
        if let Builtin::Allocate { .. } = builtin {
            data.traits |= Traits::NO_FREE | Traits::FRESH_RESULT;
        }
        if let Builtin::Allocate { .. } | Builtin::Free(_) | Builtin::ScopeDeclaration = builtin {
            data.inaccessible = Touch::all();
        }
        (self.named(name), self.intern(data))
    }

    pub fn output(&mut self) -> (Symbol, Behaviour) {
        let traits = Traits::NO_UNWIND | Traits::WILL_RETURN | Traits::NO_FREE | Traits::NO_SYNC;
        let data = BehaviourData::touching(Touch::empty(), traits | Traits::NO_CALLBACK);
        (self.named(OUTPUT), self.intern(BehaviourData { inaccessible: Touch::all(), ..data }))
    }

    pub fn exit(&mut self) -> (Symbol, Behaviour) {
        let data = BehaviourData::touching(Touch::all(), Traits::NO_UNWIND | Traits::NO_RETURN);
        (self.named(EXIT), self.intern(data))
    }
}

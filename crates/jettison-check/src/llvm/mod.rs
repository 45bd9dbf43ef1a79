//! Prints a program for [`Host::Native`](crate::generate::Host) as one module of LLVM IR.
//!
//! The outside unit is `weak` in it, so that no optimizer trusts what it sees of that. Exceptions
//! need the C++ runtime: link with `clang++`, or run with `lli`.

mod function;

use std::fmt::{Display, Write, from_fn};
use std::ops::Range;

use cranelift_entity::EntityRef;
use jettison_graph::{Constant, Context, Float, Linkage, PooledData, Shape, Symbol, Type};

use crate::interpret::{Byte, Layout, Outcome, Role, Value};
use crate::program::{OUTSIDE, Program};

/// The module's text. Its `main` prints [`expected_output`] and returns 0.
pub fn module(program: &Program) -> impl Display {
    from_fn(move |f| {
        let context = &program.module.context;
        writeln!(f, "; Generated from seed {}.\n{}", program.seed, include_str!("runtime.ll"))?;
        for (symbol, data) in &context.symbols {
            let Some(delta) = context.delta(symbol) else { continue };
            let (ty, kind) =
                (type_name(context, delta.ty), if delta.constant { "constant" } else { "global" });
            let value =
                delta.initializer.map_or(String::new(), |it| constant(context, delta.ty, it));
            let (linkage, align) = (linkage(program, symbol), delta.align.bytes());
            writeln!(f, "@{} = {linkage} {kind} {ty} {value}, align {align}", data.name)?;
        }
        for graph in &program.module.graphs {
            function::print(f, program, graph)?;
        }

        let mut main = String::from("  %failed0 = add i32 0, 0\n");
        for (index, (&entry, outcome)) in program.entries.iter().zip(program.run()).enumerate() {
            let mut ends: Vec<_> = definite_ranges(context, &outcome)
                .flat_map(|(symbol, range)| {
                    [range.start, range.end].map(|offset| (symbol, offset as i32))
                })
                .map(|(symbol, offset)| {
                    typed(context, Type::PTR, Constant::Address { symbol, offset })
                })
                .collect();
            ends.extend(["ptr null".to_owned(), "ptr null".to_owned()]);
            writeln!(f, "@.ranges{index} = constant [{} x ptr] [{}]", ends.len(), ends.join(", "))?;
            let name = &context.symbols[entry].name;
            writeln!(main, "  %status{index} = call i32 @run(ptr @{name}, ptr @.ranges{index})")?;
            writeln!(main, "  %failed{} = or i32 %failed{index}, %status{index}", index + 1)?;
        }
        writeln!(
            main,
            "  %result = call i32 @llvm.umin(i32 %failed{}, i32 1)",
            program.entries.len()
        )?;
        writeln!(f, "\ndefine i32 @main() {{\n{main}  ret i32 %result\n}}")
    })
}

/// What the interpreter says that the program prints.
pub fn expected_output(program: &Program) -> String {
    let mut lines = Vec::new();
    for outcome in program.run() {
        let outputs = outcome.events.iter().filter(|it| it.1.what == crate::interpret::OUTPUT);
        lines.extend(outputs.map(|it| it.1.value.bits as u32));
        let bytes = definite_ranges(&program.module.context, &outcome)
            .flat_map(|(symbol, range)| &contents(&outcome, symbol)[range]);
        lines.push(bytes.fold(0, |hash: u32, byte| hash.wrapping_mul(33) ^ u32::from(byte.bits)));
    }
    lines.iter().map(|line| format!("{line:x}\n")).collect()
}

fn contents(outcome: &Outcome, symbol: Symbol) -> &[Byte] {
    &outcome.memory.bytes[outcome.memory.objects[symbol.index()].range.clone()]
}

/// The bytes of exported variables that hold the same numbers at the end of every native run.
fn definite_ranges(
    context: &Context,
    outcome: &Outcome,
) -> impl Iterator<Item = (Symbol, Range<usize>)> {
    let exported = context.symbols.iter().filter(|it| it.1.linkage == Linkage::Exported);
    exported.flat_map(|(symbol, _)| {
        let (mut end, definite) = (0, |byte: &Byte| byte.scalar().is_number());
        contents(outcome, symbol).chunk_by(move |a, b| definite(a) == definite(b)).filter_map(
            move |run| {
                end += run.len();
                definite(&run[0]).then(|| (symbol, end - run.len()..end))
            },
        )
    })
}

fn linkage(program: &Program, symbol: Symbol) -> &'static str {
    match program.module.context.symbols[symbol].linkage {
        Linkage::MaybeAbsent => "extern_weak",
        Linkage::Internal => "internal",
        _ if program.homes[symbol] == OUTSIDE => "weak",
        _ => "dso_local",
    }
}

fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}

fn type_name(context: &Context, ty: Type) -> String {
    match (ty, context.shape(ty)) {
        (Type::Float(Float::Single), _) => "float".into(),
        (Type::Float(_), _) => "double".into(),
        (_, Some(&Shape::Vector { lane, lanes })) => {
            format!("<{lanes} x {}>", type_name(context, lane))
        }
        (_, Some(&Shape::Array { element, length, .. })) => {
            format!("[{length} x {}]", type_name(context, element))
        }
        (_, Some(Shape::Struct(fields))) => {
            format!("{{ {} }}", join(fields.iter().map(|it| type_name(context, it.1))))
        }
        _ => ty.to_string(),
    }
}

fn typed(context: &Context, ty: Type, value: Constant) -> String {
    format!("{} {}", type_name(context, ty), constant(context, ty, value))
}

fn constant(context: &Context, ty: Type, value: Constant) -> String {
    let layout = Layout { context, role: Role::Original };
    match (value, ty) {
        (Constant::Undef, _) => "undef".into(),
        (Constant::Poison, _) => "poison".into(),
        (Constant::Bits(bits), Type::Int(_)) => bits.to_string(),
        (Constant::Bits(0), _) => "zeroinitializer".into(),
        (Constant::Bits(bits), Type::Float(Float::Single)) => {
            format!("0x{:016X}", f64::from(f32::from_bits(bits as u32)).to_bits())
        }
        (Constant::Bits(bits), _) => format!("0x{bits:016X}"),
        (Constant::Address { symbol, offset: 0 }, _) => {
            format!("@{}", context.symbols[symbol].name)
        }
        (Constant::Address { symbol, offset }, _) => {
            format!("getelementptr (i8, ptr @{}, i64 {offset})", context.symbols[symbol].name)
        }
        (Constant::Pooled(pooled), _) => {
            let parts = match &context.constants[pooled] {
                PooledData::Parts(parts) => parts.clone(),
                PooledData::Bytes(bytes) => {
                    let bytes: Vec<_> = bytes.iter().map(|&it| Byte::of(it)).collect();
                    let bits = |part: &Value| Constant::Bits(part.scalar().bits as u64);
                    layout.decode(ty, &bytes).parts().iter().map(bits).collect()
                }
                PooledData::Opaque(_) => unimplemented!("an opaque constant has no text"),
            };
            let parts = join(
                layout
                    .parts(ty)
                    .iter()
                    .zip(parts)
                    .map(|(part, value)| typed(context, part.1, value)),
            );
            if let Some(Shape::Struct(_)) = context.shape(ty) {
                format!("{{ {parts} }}")
            } else {
                format!("[{parts}]")
            }
        }
    }
}

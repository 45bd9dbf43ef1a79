//! The text form of a graph. Ids are stable across passes, so two dumps diff well.

use std::fmt::{self, Display, Formatter, from_fn};

use crate::{Constant, Context, Graph, Node, Op, Ordering, Region, Step, Type};

/// Deeper regions are not indented further, which keeps a dump linear in size.
const DEEPEST_INDENT: usize = 40;

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => write!(f, "void"),
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Float(float) => write!(f, "f{}", float.bits()),
            Self::Ptr(0) => write!(f, "ptr"),
            Self::Ptr(space) => write!(f, "ptr{space}"),
            Self::Compound(compound) => write!(f, "{compound}"),
            Self::Token => write!(f, "token"),
        }
    }
}

fn lowercase(value: impl fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

impl Graph {
    /// The whole function as text.
    pub fn dump(&self, context: &Context) -> impl Display {
        from_fn(move |f| {
            let params: Vec<_> =
                self.params.iter().map(|it| format!("{}: {}", it.node, self.ty(it.node))).collect();
            writeln!(
                f,
                "lambda @{}({})",
                context.symbols[self.symbol].name.escape_debug(),
                params.join(", ")
            )?;
            let mut depth = 0;
            for step in self.walk() {
                let indent = 2 * DEEPEST_INDENT.min(depth);
                match step {
                    Step::Enter(Self::ROOT) => depth += 1,
                    Step::Enter(region) => {
                        writeln!(f, "{:indent$} {}", "", self.heading(region))?;
                        depth += 1;
                    }
                    Step::Node(node) => {
                        writeln!(f, "{:indent$}{}", "", self.dump_node(context, node))?
                    }
                    Step::Leave(region) => {
                        if let Some(label) = self.exit(region) {
                            writeln!(f, "{:indent$}exit {label}", "")?;
                        }
                        depth -= 1;
                    }
                    Step::End(node) if self.exits(self.end(node)).is_empty() => {}
                    Step::End(node) => writeln!(f, "{:indent$}{}:", "", self.end(node))?,
                }
            }
            Ok(())
        })
    }

    /// A region's id and role.
    pub fn heading(&self, region: Region) -> String {
        let role = match (self.owner(region).map(|owner| self.op(owner)), self.label(region)) {
            (None, _) => "lambda".into(),
            (Some(Op::Theta(_)), Some(label)) => format!("entry {label}"),
            (Some(Op::Theta(_)), None) => "prologue".into(),
            (Some(Op::Scope), Some(label)) => format!("join {label}"),
            (Some(Op::Scope), None) => "body".into(),
            _ => format!("arm {}", self.index(region)),
        };
        format!("{region} {role}:")
    }

    /// One node as a line of text.
    pub fn dump_node(&self, context: &Context, node: Node) -> impl Display {
        from_fn(move |f| {
            match self.ty(node) {
                Type::Void => write!(f, "{node} = ")?,
                ty => write!(f, "{node}: {ty} = ")?,
            }
            write!(f, "{}", self.dump_op(context, node))?;
            for (index, input) in self.inputs(node).enumerate() {
                write!(
                    f,
                    "{}{}",
                    if index == 0 { " " } else { ", " },
                    self.dump_value(context, input)
                )?;
                if let Op::Port(label) = self.op(node)
                    && let Some(exit) = self.exits(label).get(index)
                {
                    write!(f, " from {exit}")?;
                }
            }
            let tags = self.op(node).tags();
            tags.tbaa.expand().map_or(Ok(()), |tbaa| write!(f, " !{tbaa}"))?;
            tags.scopes.expand().map_or(Ok(()), |scopes| write!(f, " !{scopes}"))
        })
    }

    /// A node's operation and flags, without its inputs.
    pub fn dump_op(&self, context: &Context, node: Node) -> String {
        let mut text = match self.op(node) {
            Op::Param(index) => format!("param {index}"),
            Op::Const(value) => format!("const {}", self.dump_constant(context, node, value)),
            Op::Port(_) => "port".into(),
            Op::Binary(op) => lowercase(op),
            Op::Compare(op) => format!("compare {}", lowercase(op)),
            Op::Cast(op) => lowercase(op),
            Op::Gep { offset } => format!("gep {offset:+}"),
            Op::Alloca { size, .. } => format!("alloca {size}"),
            Op::Load(_) => "load".into(),
            Op::Store(_) => "store".into(),
            Op::Atomic(_) => "update".into(),
            Op::Call(..) if self.has_regions(node) => "gamma call".into(),
            Op::Call(..) => "call".into(),
            Op::Branch => "gamma".into(),
            Op::Switch(_) => "gamma switch".into(),
            Op::Theta(_) => "theta".into(),
            op => lowercase(op),
        };
        if let Some(access) =
            self.op(node).access().filter(|access| access.ordering != Ordering::NotAtomic)
        {
            text = format!("{text} {}", lowercase(access.ordering));
        }
        self.flags(node)
            .iter_names()
            .fold(text, |text, (name, _)| format!("{text} {}", name.to_lowercase()))
    }

    /// A value as its users show it: a floating constant by its value, anything else by its id.
    pub fn dump_value(&self, context: &Context, node: Node) -> String {
        match self.op(node) {
            Op::Const(value) if self.floats(node) => self.dump_constant(context, node, value),
            _ => node.to_string(),
        }
    }

    fn dump_constant(&self, context: &Context, node: Node, value: Constant) -> String {
        match (value, self.as_signed(node)) {
            (Constant::Bits(bits), _) if self.ty(node) == Type::BOOL => (bits != 0).to_string(),
            (_, Some(number)) => number.to_string(),
            (Constant::Bits(bits), _) => format!("{bits:#x}"),
            (Constant::Address { symbol, offset }, _) => {
                let name = context.symbols[symbol].name.escape_debug();
                if offset == 0 { format!("@{name}") } else { format!("@{name}{offset:+}") }
            }
            (Constant::Pooled(pooled), _) => pooled.to_string(),
            (Constant::Undef | Constant::Poison, _) => lowercase(value),
        }
    }
}

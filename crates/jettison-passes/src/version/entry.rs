//! Values as they are when a nest is entered, computed by the check without reading anything that
//! the nest would not.
//!
//! The check retraces the first iteration as far as it must: it tests the conditions that lead to a
//! load, and that no store on the way changes what those conditions, or the address, depend on.

use jettison_alias::Extension;
use jettison_graph::{Access, Align, Binary, Cast, Flags, Node, Op, Region, Touch, Type};

use super::check::Operand;
use super::plan::{Blame, Planner};
use super::survey::members;
use crate::induction::{Atom, Form, varied_by};
use crate::paths::Point;

/// Bytes that share an aligned block of this size can be read if any of them can.
const PAGE: i64 = 4096;
/// Fields further apart than this would too often be on different pages.
const NEAR: i64 = 256;

impl Planner<'_, '_> {
    /// A fixed form, as a 64-bit integer.
    pub fn evaluate(&mut self, form: &Form) -> Result<Operand, Blame> {
        let mut sum = Operand::Int(0);
        for adds in [true, false] {
            for &(monomial, factor) in form.terms.iter().filter(|term| (term.1 > 0) == adds) {
                let mut product = Operand::Int(factor.wrapping_abs());
                for atom in monomial.atoms.into_iter().flatten() {
                    let atom = self.atom(atom)?;
                    product = self.check.binary(Binary::Mul, atom, product);
                }
                sum = self.check.binary(if adds { Binary::Add } else { Binary::Sub }, sum, product);
            }
        }
        Ok(self.check.binary(Binary::Add, sum, Operand::Int(form.constant)))
    }

    pub fn atom(&mut self, Atom { value, extension }: Atom) -> Result<Operand, Blame> {
        self.induction.bits(value).ok_or(Blame::NOTHING)?;
        let operand = self.fixed_value(value)?;
        Ok(self.widen(operand, self.cx.graph.ty(value), extension))
    }

    fn widen(&mut self, value: Operand, ty: Type, extension: Extension) -> Operand {
        let is_defined =
            matches!(value, Operand::Node(it) if self.cx.graph.flags(it).contains(Flags::NO_UNDEF));
        let cast = match (ty, extension) {
            (Type::I64, _) => None,
            (Type::Ptr(_), _) => Some(Cast::PtrToAddr),
            (_, Extension::Zero) => Some(Cast::ZExt),
            _ => Some(Cast::SExt),
        };
        let frozen =
            if is_defined { value } else { self.check.compute(Op::Freeze, ty, &[value], None) };
        cast.map_or(frozen, |cast| self.check.compute(Op::Cast(cast), Type::I64, &[frozen], None))
    }

    /// The value of a node that stands for a fixed one.
    fn fixed_value(&mut self, value: Node) -> Result<Operand, Blame> {
        let graph = &*self.cx.graph;
        if !self.induction.holds(value) {
            return Ok(Operand::Node(value));
        }
        if let Some(site) = self.survey.index_of(value) {
            return self.contents(site);
        }
        self.fuel = self.fuel.checked_sub(1).ok_or(Blame::NOTHING)?;
        let mut inputs = Vec::new();
        for input in graph.inputs(value) {
            let input = self.induction.fixed(input).ok_or(Blame::NOTHING)?;
            inputs.push(self.fixed_value(input)?);
        }
        Ok(self.check.compute(graph.op(value), graph.ty(value), &inputs, Some(value)))
    }

    /// What a load with a fixed address would read as the nest starts.
    pub fn contents(&mut self, load: usize) -> Result<Operand, Blame> {
        let (graph, survey) = (&*self.cx.graph, self.survey);
        let (node, cell) = (survey.sites[load].node, self.same_bytes(load));
        let first = self.induction.first_contents(node).ok_or(Blame(cell))?;
        if !self.induction.holds(first) {
            return Ok(Operand::Node(first));
        }
        if let Some(&(_, loaded)) = self.loaded.iter().find(|it| it.0 == first) {
            return Ok(loaded);
        }
        let sites = || members(cell).map(|site| &survey.sites[site]);
        let (pointer, align) = sites()
            .find_map(|site| Some((Operand::Node(graph.input(site.node, 0)), site.readable?)))
            .or_else(|| sites().find_map(|site| self.attempt(|this| this.first_pointer(site.node))))
            .or_else(|| Some((self.pointer_beside(load)?, Align::default())))
            .ok_or(Blame(cell))?;
        let loaded = self.load(node, pointer, align);
        self.loaded.push((first, loaded));
        Ok(loaded)
    }

    fn load(&mut self, like: Node, pointer: Operand, align: Align) -> Operand {
        let op = Op::Load(Access { align, ..Access::default() });
        self.check.compute(op, self.cx.graph.ty(like), &[pointer], Some(like))
    }

    /// Runs `steps`, and takes back what they added to the check if they fail.
    fn attempt<T>(&mut self, steps: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let count = self.check.len();
        let result = steps(self);
        if result.is_none() {
            self.check.truncate(count);
        }
        result
    }

    /// The address that an access is sure to use in the first iteration, and its alignment.
    fn first_pointer(&mut self, access: Node) -> Option<(Operand, Align)> {
        let graph = &*self.cx.graph;
        let align = graph.op(access).access()?.align;
        if self.induction.holds(access) {
            self.reach(Point::before(graph, self.induction.outline, access))?;
        }
        Some((self.first(graph.input(access, 0))?, align))
    }

    /// A pointer to a field that lies before one that is sure to be accessed. An in-bounds step puts
    /// both in one object, and the check makes sure that they share a page too.
    fn pointer_beside(&mut self, load: usize) -> Option<Operand> {
        let (graph, survey) = (&*self.cx.graph, self.survey);
        let (own, size) = (self.addresses[load].clone(), i64::from(survey.sites[load].size));
        for other in survey.earlier.iter().copied().chain(survey.sites.iter().map(|site| site.node))
        {
            let pointer = graph.input(other, 0);
            let Op::Gep { offset } = graph.op(pointer) else { continue };
            let address = self.induction.address(other);
            if let Some(ahead) = address.distance_from(&own)
                && (size..=offset.min(NEAR)).contains(&ahead)
                && address.is_fixed()
                && graph.flags(pointer).contains(Flags::INBOUNDS)
                && graph.inputs(pointer).len() == 1
                && let Some((sure, _)) = self.attempt(|this| this.first_pointer(other))
            {
                let address = self.widen(sure, Type::PTR, Extension::None);
                let in_page = self.check.binary(Binary::And, address, Operand::Int(PAGE - 1));
                self.check.require_below(in_page, Operand::Int(ahead), false, true);
                return Some(self.check.compute(
                    Op::Gep { offset: -ahead },
                    Type::PTR,
                    &[sure],
                    None,
                ));
            }
        }
        None
    }

    /// The value that a node has in the first iteration of all loops around it, given that it runs.
    fn first(&mut self, node: Node) -> Option<Operand> {
        let graph = &*self.cx.graph;
        if !self.induction.holds(node) {
            return Some(Operand::Node(node));
        }
        self.fuel = self.fuel.checked_sub(1)?;
        if let Some(theta) = varied_by(graph, node) {
            return self.first(graph.passed(graph.prologue(theta), node));
        }
        if let Some(site) = self.survey.index_of(node) {
            return self.first_loaded(site);
        }
        self.induction.is_pure(node).then_some(())?;
        let inputs: Vec<_> =
            graph.inputs(node).map(|input| self.first(input)).collect::<Option<_>>()?;
        Some(self.check.compute(graph.op(node), graph.ty(node), &inputs, Some(node)))
    }

    fn first_loaded(&mut self, load: usize) -> Option<Operand> {
        let (graph, outline, survey) = (&*self.cx.graph, self.induction.outline, self.survey);
        let site = &survey.sites[load];
        (!site.exposed.contains(Touch::WRITE)).then_some(())?;
        let (pointer, align) = self.first_pointer(site.node)?;
        for store in members(site.meets).take_while(|&store| store < load) {
            let other = &survey.sites[store];
            let theta = outline.theta(graph.region(other.node))?;
            let runs_once = outline.loop_span(graph, theta).contains(outline.time(site.node));
            let ahead = self.addresses[store].distance_from(&self.addresses[load]);
            let hits =
                ahead.is_some_and(|it| (1 - i64::from(other.size)..site.size.into()).contains(&it));
            (runs_once && !hits).then_some(())?;
            let written = self.first(graph.input(other.node, 0))?;
            let [ours, theirs] =
                [pointer, written].map(|it| self.widen(it, Type::PTR, Extension::None));
            let last = self.check.binary(Binary::Add, ours, Operand::Int(i64::from(site.size) - 1));
            let distance = self.check.binary(Binary::Sub, last, theirs);
            self.check.require_below(
                distance,
                Operand::Int(i64::from(site.size + other.size) - 1),
                false,
                true,
            );
        }
        Some(self.load(site.node, pointer, align))
    }

    /// Makes the check fail unless the first iteration gets to a point.
    fn reach(&mut self, point: Point) -> Option<()> {
        let (graph, outline) = (&*self.cx.graph, self.induction.outline);
        self.fuel = self.fuel.checked_sub(1)?;
        let owner = graph.owner(point.region)?;
        if owner != self.induction.nest.theta {
            self.reach(Point::before(graph, outline, owner))?;
            match graph.op(owner) {
                Op::Branch => self.take(point.region)?,
                Op::Theta(_) => {}
                op => (op == Op::Scope && graph.index(point.region) == 0).then_some(())?,
            }
        }
        self.pass_barriers(point)
    }

    /// Makes the check fail unless control gets from the start of a point's region to the point.
    fn pass_barriers(&mut self, point: Point) -> Option<()> {
        let (graph, outline, nest) = (&*self.cx.graph, self.induction.outline, self.induction.nest);
        let Some(barrier) = self.cx.certainty().barrier_before(point) else { return Some(()) };
        (graph.op(barrier) == Op::Branch).then_some(())?;
        self.pass_barriers(Point::before(graph, outline, barrier))?;
        let rejoins =
            |&&arm: &&Region| nest.cut != Some(arm) && graph.exit(arm) == Some(graph.end(barrier));
        let arm = *graph.regions(barrier).iter().find(rejoins)?;
        self.take(arm)?;
        self.pass_barriers(Point::end(outline, arm))
    }

    /// Makes the check fail unless the first iteration takes an arm, if that can be expected of it.
    fn take(&mut self, arm: Region) -> Option<()> {
        let (graph, outline) = (&*self.cx.graph, self.induction.outline);
        let branch = graph.owner(arm)?;
        let (condition, other) =
            (graph.input(branch, 0), graph.regions(branch)[1 - graph.index(arm)]);
        let is_expected = self.induction.nest.leaves(graph, outline, other)
            || self.induction.fixed(condition).is_some() && graph.first(other).is_none();
        let condition = is_expected.then(|| self.first(condition))??;
        let frozen = self.check.compute(Op::Freeze, Type::BOOL, &[condition], None);
        self.check.require(frozen, graph.index(arm) == 0, true);
        Some(())
    }
}

//! Polynomials that describe integers and addresses in a loop, modulo 2^64.

use jettison_alias::Extension;
use jettison_graph::Node;
use smallvec::SmallVec;

/// With more terms than this, a value is described as a whole instead.
const MOST_TERMS: usize = 6;

/// A value that stays the same throughout a nest, widened to 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom {
    pub value: Node,
    pub extension: Extension,
}

/// A quantity that changes while a nest runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unknown {
    /// How often this theta has gone round since it was entered.
    Lap(Node),
    /// How far a cursor has moved by uneven steps: an index into the nest's drifts.
    Drift(usize),
    /// Some number from zero up to a limit: an index into the nest's limits.
    Limited(usize),
    /// A value of which nothing is known.
    Value(Node, Extension),
}

/// A product of up to two atoms and an unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial {
    pub unknown: Option<Unknown>,
    pub atoms: [Option<Atom>; 2],
    /// It is subtracted, and its unknown stands for a range. Two values in one range don't cancel.
    falls: bool,
}

impl Monomial {
    fn times(self, other: Self) -> Option<Self> {
        let mut atoms: SmallVec<[Atom; 4]> =
            self.atoms.into_iter().chain(other.atoms).flatten().collect();
        atoms.sort_unstable();
        let linear = self.unknown.is_none() || other.unknown.is_none();
        (linear && atoms.len() <= 2).then(|| Self {
            unknown: self.unknown.or(other.unknown),
            atoms: [atoms.first().copied(), atoms.get(1).copied()],
            falls: false,
        })
    }
}

/// `constant + sum(monomial * factor)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Form {
    /// Sorted, with no monomial twice and no factor of zero.
    pub terms: SmallVec<[(Monomial, i64); 2]>,
    pub constant: i64,
    /// A bit for each of the nest's premises that must hold for the description to be true.
    pub premises: u32,
}

impl From<i64> for Form {
    fn from(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<Monomial> for Form {
    fn from(monomial: Monomial) -> Self {
        Self { terms: [(monomial, 1)].into_iter().collect(), ..Self::default() }
    }
}

impl From<Atom> for Form {
    fn from(atom: Atom) -> Self {
        Monomial { atoms: [Some(atom), None], ..Monomial::default() }.into()
    }
}

impl From<Unknown> for Form {
    fn from(unknown: Unknown) -> Self {
        Monomial { unknown: Some(unknown), ..Monomial::default() }.into()
    }
}

impl Form {
    /// `self + other * factor`.
    #[must_use]
    pub fn plus(mut self, other: &Self, factor: i64) -> Self {
        for &(monomial, own) in &other.terms {
            self.add_term(monomial, own.wrapping_mul(factor));
        }
        self.constant = self.constant.wrapping_add(other.constant.wrapping_mul(factor));
        self.premises |= other.premises;
        self
    }

    #[must_use]
    pub fn shifted(mut self, amount: i64) -> Self {
        self.constant = self.constant.wrapping_add(amount);
        self
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut product = Self::default().plus(self, other.constant);
        product.premises |= other.premises;
        for &(right, factor) in &other.terms {
            product.add_term(right, factor.wrapping_mul(self.constant));
            for &(left, own) in &self.terms {
                product.add_term(left.times(right)?, own.wrapping_mul(factor));
            }
        }
        Some(product)
    }

    fn add_term(&mut self, mut monomial: Monomial, factor: i64) {
        let is_range = matches!(monomial.unknown, Some(Unknown::Drift(_) | Unknown::Limited(_)));
        monomial.falls = is_range && factor < 0;
        let add = if is_range { i64::saturating_add } else { i64::wrapping_add };
        match self.terms.binary_search_by_key(&monomial, |term| term.0) {
            Ok(index) => self.terms[index].1 = add(self.terms[index].1, factor),
            Err(index) => self.terms.insert(index, (monomial, factor)),
        }
        self.terms.retain(|term| term.1 != 0);
    }

    pub fn is_small(&self) -> bool {
        self.terms.len() <= MOST_TERMS
    }

    pub fn unknowns(&self) -> impl Iterator<Item = Unknown> {
        self.terms.iter().filter_map(|term| term.0.unknown)
    }

    /// Whether it is the same throughout the nest, with no premise.
    pub fn is_fixed(&self) -> bool {
        self.premises == 0 && self.unknowns().next().is_none()
    }

    pub fn as_constant(&self) -> Option<i64> {
        (self.terms.is_empty() && self.premises == 0).then_some(self.constant)
    }

    /// How far it lies beyond `other`, if that is a constant. With a drift or a limited unknown, that
    /// is the distance between their ranges, not between their values.
    pub fn distance_from(&self, other: &Self) -> Option<i64> {
        (self.terms == other.terms).then(|| self.constant.wrapping_sub(other.constant))
    }

    /// Its value where every unknown is zero.
    #[must_use]
    pub fn start(&self) -> Self {
        let terms = self.terms.iter().filter(|term| term.0.unknown.is_none()).copied().collect();
        Self { terms, ..*self }
    }

    /// How much it grows when an unknown grows by one.
    pub fn slope(&self, unknown: Unknown) -> Self {
        let mut slope = Self::default();
        for &(monomial, factor) in self.terms.iter().filter(|term| term.0.unknown == Some(unknown))
        {
            match monomial.atoms {
                [None, _] => slope.constant = factor,
                atoms => slope.add_term(Monomial { atoms, ..Monomial::default() }, factor),
            }
        }
        slope
    }

    /// Its step for each lap of a theta, if that is a constant and nothing else changes it.
    pub fn stride(&self, theta: Node) -> Option<i64> {
        let lap = Unknown::Lap(theta);
        self.unknowns().all(|unknown| unknown == lap).then(|| self.slope(lap).as_constant())?
    }

    /// The form with another in the place of an unknown.
    pub fn substitute(&self, unknown: Unknown, value: &Self) -> Option<Self> {
        let change = value.clone().plus(&unknown.into(), -1);
        Some(self.clone().plus(&self.slope(unknown).times(&change)?, 1))
    }
}

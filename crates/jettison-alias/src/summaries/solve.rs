//! Adds callees to their callers, one cycle of calls at a time.

use cranelift_entity::SecondaryMap;
use jettison_graph::Traits;

use super::Callee;
use super::site::Site;
use super::summary::Summary;

/// In a cycle of calls that has not settled after this many rounds, they all count as unknown.
const MOST_ROUNDS: usize = 32;

#[derive(Default)]
pub struct Solver<'m> {
    pub known: SecondaryMap<Callee, Option<Box<Summary>>>,
    settled: SecondaryMap<Callee, bool>,
    /// The calls made by the functions of the present cycle.
    pub sites: Vec<Site<'m>>,
}

impl Solver<'_> {
    pub fn settle(&mut self, cycle: &[Callee]) {
        let mut recursive = Vec::new();
        let mut sites = std::mem::take(&mut self.sites);
        for mut site in sites.drain(..) {
            if self.settled[site.callee] {
                self.follow(&mut site);
            } else {
                site.make_recursive();
                self.caller(&site).lose(Traits::WILL_RETURN);
                recursive.push(site);
            }
        }
        self.sites = sites;
        // Going back and forth carries news along a long chain in either direction.
        let settles = (0..MOST_ROUNDS).any(|_| {
            recursive.reverse();
            recursive.iter_mut().map(|site| self.follow(site)).filter(|&new| new).count() == 0
        });
        if !settles {
            recursive.iter().for_each(|site| site.give_up(self.caller(site)));
        }
        cycle.iter().for_each(|&callee| self.settled[callee] = true);
    }

    fn caller(&mut self, site: &Site<'_>) -> &mut Summary {
        self.known[site.caller].as_mut().expect("the caller was scanned")
    }

    /// Adds a callee to its caller, and returns whether it had changed since the last time.
    fn follow(&mut self, site: &mut Site<'_>) -> bool {
        let callee = self.known[site.callee].take().expect("callees come first");
        let is_new = site.seen.replace(callee.version) != site.seen;
        if is_new && site.callee == site.caller {
            self.known[site.callee] = Some(callee.clone());
            site.add_to(self.caller(site), &callee);
            return true;
        }
        if is_new {
            site.add_to(self.caller(site), &callee);
        }
        self.known[site.callee] = Some(callee);
        is_new
    }
}

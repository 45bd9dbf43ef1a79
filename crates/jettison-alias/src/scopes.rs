//! Alias scopes. A scope separates two accesses only until its declaration runs again.

use cranelift_entity::SecondaryMap;
use jettison_graph::{
    AliasScope, Builtin, Context, Graph, Node, Op, Outline, ScopeSets, Span, Time,
};

/// How long a scope lasts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Life {
    #[default]
    Undeclared,
    /// The whole call of the function.
    Whole,
    /// From the start of this span to the end of the loop that declares it anew in each iteration.
    Iteration(Span),
    /// It is declared in several places.
    Unusable,
}

#[derive(Default)]
pub(crate) struct Scopes {
    lives: Vec<Life>,
}

impl Scopes {
    pub fn new(context: &Context, graph: &Graph, outline: &Outline) -> Self {
        let mut lives = vec![Life::Undeclared; graph.scope_count as usize];
        if graph.scope_sets.is_empty() {
            return Self { lives };
        }
        let from = |node: Node| match outline.theta(graph.region(node)) {
            Some(theta) => Life::Iteration(Span {
                start: outline.time(node),
                end: outline.loop_span(graph, theta).end,
            }),
            None => Life::Whole,
        };
        let mut last_user = SecondaryMap::<ScopeSets, Option<Node>>::new();
        for &(_, node) in outline.memory_nodes(outline.whole()) {
            let Some(sets) = graph.op(node).tags().scopes.expand() else { continue };
            last_user[sets] = Some(node);
            if let Op::Call(behaviour, _) = graph.op(node)
                && context.behaviours[behaviour].builtin == Some(Builtin::ScopeDeclaration)
            {
                for scope in &graph.scope_sets[sets].within {
                    let life = &mut lives[scope.id as usize];
                    *life = if *life == Life::Undeclared { from(node) } else { Life::Unusable };
                }
            }
        }
        // A run-time check before a loop leaves scopes with no declaration. They hold for one run of it.
        for (sets, user) in last_user.iter() {
            let Some(user) = *user else { continue };
            for scope in &graph.scope_sets[sets].within {
                if lives[scope.id as usize] == Life::Undeclared {
                    lives[scope.id as usize] =
                        outline.theta(graph.region(user)).map_or(Life::Whole, from);
                }
            }
        }
        Self { lives }
    }

    /// The latest declaration in a loop that an access at `time` can rely on, if it has `sets`.
    pub fn horizon(&self, graph: &Graph, sets: ScopeSets, time: Time) -> Time {
        let sets = &graph.scope_sets[sets];
        let mut horizon = 0;
        for scope in sets.within.iter().chain(&sets.apart) {
            if let Life::Iteration(span) = self.life(*scope) {
                if span.end < time {
                    return 0;
                }
                horizon = if span.start <= time { horizon.max(span.start) } else { horizon };
            }
        }
        horizon
    }

    pub fn any_since(&self, graph: &Graph, sets: ScopeSets, time: Time) -> bool {
        let sets = &graph.scope_sets[sets];
        sets.within.iter().chain(&sets.apart).any(|&scope| match self.life(scope) {
            Life::Iteration(span) => span.start >= time,
            Life::Unusable => true,
            Life::Undeclared | Life::Whole => false,
        })
    }

    /// Whether, in some domain, one access is declared apart from all the scopes of the other.
    pub fn apart(&self, graph: &Graph, a: ScopeSets, b: ScopeSets, horizon: Time) -> bool {
        let holds = |scope: &AliasScope| match self.life(*scope) {
            Life::Whole => true,
            Life::Iteration(span) => span.start <= horizon,
            Life::Undeclared | Life::Unusable => false,
        };
        let excludes = |a: ScopeSets, b: ScopeSets| {
            let apart = &graph.scope_sets[a].apart;
            let mut domains = graph.scope_sets[b].within.chunk_by(|x, y| x.domain == y.domain);
            domains.any(|domain| {
                domain.iter().all(|scope| holds(scope) && apart.binary_search(scope).is_ok())
            })
        };
        excludes(a, b) || excludes(b, a)
    }

    fn life(&self, scope: AliasScope) -> Life {
        self.lives.get(scope.id as usize).copied().unwrap_or_default()
    }
}

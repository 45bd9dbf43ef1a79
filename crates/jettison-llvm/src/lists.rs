//! Lists of numbers, packed in one buffer, and the cycles of the directed graph that they spell.

/// A list for each key in `0..len`.
#[derive(Clone, Default)]
pub struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// Refills the lists from `(key, item)` pairs, keeping their order.
    pub fn fill(&mut self, len: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) {
        self.starts.clear();
        self.starts.resize(len + 2, 0);
        pairs.clone().for_each(|(key, _)| self.starts[key as usize + 2] += 1);
        for key in 2..len + 2 {
            self.starts[key] += self.starts[key - 1];
        }
        self.items.resize(self.starts[len + 1] as usize, 0);
        pairs.for_each(|(key, item)| {
            let next = &mut self.starts[key as usize + 1];
            self.items[*next as usize] = item;
            *next += 1;
        });
        self.starts.pop();
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }

    /// Reads each list as the successors of its key, and visits the strongly connected components,
    /// each after those that it leads to (Tarjan, 1972).
    pub fn for_each_component(&self, mut visit: impl FnMut(&[u32])) {
        const UNSEEN: u32 = 0;
        const DONE: u32 = u32::MAX;
        // While a vertex is open: the lowest place in `open`, from 1, that it is known to reach.
        let mut low = vec![UNSEEN; self.len()];
        let (mut open, mut path) = (Vec::new(), Vec::new());
        for root in 0..self.len() as u32 {
            let mut next = (low[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(vertex) = next.take() {
                    open.push(vertex);
                    low[vertex as usize] = open.len() as u32;
                    path.push((vertex as usize, open.len(), self.get(vertex)));
                }
                let Some((vertex, place, successors)) = path.last_mut() else { break };
                match successors.split_first() {
                    Some((&first, _)) if low[first as usize] == UNSEEN => next = Some(first),
                    Some((&first, rest)) => {
                        low[*vertex] = low[*vertex].min(low[first as usize]);
                        *successors = rest;
                    }
                    None => {
                        if low[*vertex] as usize == *place {
                            visit(&open[*place - 1..]);
                            open.drain(*place - 1..).for_each(|it| low[it as usize] = DONE);
                        }
                        path.pop();
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn components_come_after_those_they_lead_to() {
        let mut lists = Lists::default();
        lists.fill(6, [(0, 1), (1, 2), (2, 1), (2, 3), (3, 4), (4, 3), (5, 0), (0, 4)].into_iter());
        let mut components = Vec::new();
        lists.for_each_component(|it| components.push(it.to_vec()));
        assert_eq!(components, [vec![3, 4], vec![1, 2], vec![0], vec![5]]);
    }
}

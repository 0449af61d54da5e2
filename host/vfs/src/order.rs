//! Walks over mods numbered from 0, where `edges[a]` lists those that must load before `a`. None is recursive, since a
//! chain of dependencies can be any length.

/// Every node, each after those that it points to, and otherwise by number. `on_ring` gets each cycle that is met.
pub(crate) fn sort(edges: &[Vec<usize>], mut on_ring: impl FnMut(&[usize])) -> Vec<usize> {
    let mut order = Vec::with_capacity(edges.len());
    let mut next_edge = vec![0; edges.len()];
    let mut seen = vec![false; edges.len()];
    let mut place_on_path = vec![None; edges.len()];
    let mut path = Vec::new();
    for start in 0..edges.len() {
        let mut next = Some(start);
        loop {
            if let Some(node) = next {
                if let Some(place) = place_on_path[node] {
                    on_ring(&path[place..]);
                } else if !std::mem::replace(&mut seen[node], true) {
                    place_on_path[node] = Some(path.len());
                    path.push(node);
                }
            }
            let Some(&node) = path.last() else { break };
            next = edges[node].get(next_edge[node]).copied();
            next_edge[node] += 1;
            if next.is_none() {
                place_on_path[node] = None;
                path.pop();
                order.push(node);
            }
        }
    }
    order
}

/// Which nodes can be reached from `starts`, these included.
pub(crate) fn reach(edges: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let mut reached = vec![false; edges.len()];
    let mut pending: Vec<usize> = starts.into_iter().collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node], true) {
            pending.extend(&edges[node]);
        }
    }
    reached
}

//! The states of a program as far as they have been explored, and the shortest ways between them.

use std::collections::{HashMap, VecDeque};

/// A script names each state by a number of its choice.
pub type StateId = i64;

#[derive(Clone, Debug)]
pub struct Atlas {
    inputs: Vec<String>,
    /// Where each input that was tried led, if anywhere.
    tried: HashMap<(StateId, String), Option<StateId>>,
}

impl Atlas {
    pub fn new(inputs: Vec<String>) -> Self {
        Self {
            inputs,
            tried: HashMap::new(),
        }
    }

    pub fn record(&mut self, from: StateId, input: &str, to: Option<StateId>) {
        self.tried.insert((from, input.to_owned()), to);
    }

    pub fn route(&self, from: StateId, to: StateId) -> Option<Vec<String>> {
        Some(self.nearest(from, |place| place == to)?.1)
    }

    /// The fewest inputs whose last one has not been tried where it is given.
    pub fn explore(&self, from: StateId) -> Option<Vec<String>> {
        let untried = |place| {
            let mut inputs = self.inputs.iter();
            inputs.find(|&input| !self.tried.contains_key(&(place, input.clone())))
        };
        let (place, mut route) = self.nearest(from, |place| untried(place).is_some())?;
        route.extend(untried(place).cloned());
        Some(route)
    }

    fn nearest(
        &self,
        from: StateId,
        is_goal: impl Fn(StateId) -> bool,
    ) -> Option<(StateId, Vec<String>)> {
        let mut arrivals: HashMap<StateId, (StateId, &String)> = HashMap::new();
        let mut queue = VecDeque::from([from]);
        while let Some(place) = queue.pop_front() {
            if is_goal(place) {
                let (mut route, mut at) = (Vec::new(), place);
                while let Some(&(previous, input)) = arrivals.get(&at) {
                    route.push(input.clone());
                    at = previous;
                }
                route.reverse();
                return Some((place, route));
            }
            for input in &self.inputs {
                if let Some(&Some(next)) = self.tried.get(&(place, input.clone()))
                    && next != from
                    && !arrivals.contains_key(&next)
                {
                    arrivals.insert(next, (place, input));
                    queue.push_back(next);
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exploring_tries_every_input_everywhere_once() {
        // A dial of five positions.
        let turn = |place: StateId, input: &str| (place + if input == "+" { 1 } else { 4 }) % 5;
        let mut atlas = Atlas::new(vec!["+".to_owned(), "-".to_owned()]);
        let (mut place, mut discoveries) = (0, 0);
        while let Some(route) = atlas.explore(place) {
            for input in route {
                atlas.record(place, &input, Some(turn(place, &input)));
                place = turn(place, &input);
            }
            discoveries += 1;
        }
        assert_eq!(discoveries, 10);
        assert_eq!(atlas.route(0, 3).unwrap(), ["-", "-"]);
        atlas.record(0, "-", None);
        assert_eq!(atlas.route(0, 3).unwrap(), ["+", "+", "+"]);
        assert_eq!(atlas.route(0, 9), None);
    }
}

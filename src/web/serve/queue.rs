//! Whose turn it is, and who has asked too often.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct Limits {
    pub waiting: usize,
    /// Less than all, so that one address cannot shut the others out.
    pub waiting_by_address: usize,
    pub a_minute_by_browser: usize,
    /// A whole lab may be behind one.
    pub a_minute_by_address: usize,
}

pub const LIMITS: Limits = Limits {
    waiting: 200,
    waiting_by_address: 150,
    a_minute_by_browser: 12,
    a_minute_by_address: 600,
};

#[derive(Clone, PartialEq, Eq)]
pub struct Client {
    pub address: IpAddr,
    /// What the page calls itself. A script has none.
    pub browser: Option<blake3::Hash>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    Full,
    /// With the seconds to wait.
    TooOften(u64),
    /// This browser's last check is not over.
    Busy,
}

/// Lends a few workers, first come first served.
pub struct Queue<W> {
    workers: Vec<W>,
    limits: Limits,
    state: Mutex<State>,
    moved: Condvar,
}

struct State {
    /// Whom each worker serves.
    served: Vec<Option<Client>>,
    /// Each with its ticket.
    waiting: VecDeque<(u64, Client)>,
    /// Those admitted within the last minute.
    recent: VecDeque<(Instant, Client)>,
    tickets: u64,
}

/// A worker, which goes back when this is dropped.
pub struct Turn<'a, W> {
    queue: &'a Queue<W>,
    worker: usize,
}

impl<W> Queue<W> {
    pub fn new(workers: Vec<W>, limits: Limits) -> Self {
        let state = State {
            served: vec![None; workers.len()],
            waiting: VecDeque::new(),
            recent: VecDeque::new(),
            tickets: 0,
        };
        Self {
            workers,
            limits,
            state: Mutex::new(state),
            moved: Condvar::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Refuses at once, or waits for a worker.
    pub fn wait(&self, client: Client, now: Instant) -> Result<Turn<'_, W>, Refusal> {
        let mut state = self.state();
        state.admit(&client, self.limits, now)?;
        state.tickets += 1;
        let ticket = state.tickets;
        state.recent.push_back((now, client.clone()));
        state.waiting.push_back((ticket, client));
        let must_wait = |state: &mut State| {
            !state.served.contains(&None)
                || state
                    .waiting
                    .front()
                    .is_some_and(|(first, _)| *first != ticket)
        };
        let mut state = self
            .moved
            .wait_while(state, must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        let worker = state
            .served
            .iter()
            .take_while(|served| served.is_some())
            .count();
        state.served[worker] = state.waiting.pop_front().map(|(_, client)| client);
        self.moved.notify_all();
        Ok(Turn {
            queue: self,
            worker,
        })
    }

    /// How many clients are being served.
    pub fn busy(&self) -> usize {
        self.state().served.iter().flatten().count()
    }

    /// From 1, while the client waits.
    pub fn place(&self, client: &Client) -> Option<usize> {
        let ahead = self
            .state()
            .waiting
            .iter()
            .position(|(_, other)| other == client)?;
        Some(ahead + 1)
    }
}

impl State {
    fn admit(&mut self, client: &Client, limits: Limits, now: Instant) -> Result<(), Refusal> {
        while self
            .recent
            .front()
            .is_some_and(|(at, _)| now.duration_since(*at) >= MINUTE)
        {
            self.recent.pop_front();
        }
        let is_browser = |other: &Client| client.browser.is_some() && other == client;
        let is_address = |other: &Client| other.address == client.address;
        if self
            .waiting
            .iter()
            .map(|(_, other)| other)
            .chain(self.served.iter().flatten())
            .any(is_browser)
        {
            return Err(Refusal::Busy);
        }
        self.check_rate(is_browser, limits.a_minute_by_browser, now)?;
        self.check_rate(is_address, limits.a_minute_by_address, now)?;
        let from_there = self
            .waiting
            .iter()
            .filter(|(_, other)| is_address(other))
            .count();
        if self.waiting.len() >= limits.waiting || from_there >= limits.waiting_by_address {
            return Err(Refusal::Full);
        }
        Ok(())
    }

    fn check_rate(
        &self,
        is_same: impl Fn(&Client) -> bool,
        most: usize,
        now: Instant,
    ) -> Result<(), Refusal> {
        let mut latest_first = self.recent.iter().rev().filter(|(_, other)| is_same(other));
        match latest_first.nth(most - 1) {
            Some((at, _)) => {
                let left = MINUTE.saturating_sub(now.duration_since(*at));
                Err(Refusal::TooOften(left.as_secs() + 1))
            }
            None => Ok(()),
        }
    }
}

impl<W> Turn<'_, W> {
    pub fn worker(&self) -> &W {
        &self.queue.workers[self.worker]
    }
}

impl<W> Drop for Turn<'_, W> {
    fn drop(&mut self) {
        self.queue.state().served[self.worker] = None;
        self.queue.moved.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Limits = Limits {
        waiting: 3,
        waiting_by_address: 2,
        a_minute_by_browser: 2,
        a_minute_by_address: 5,
    };

    fn client(address: u8, browser: &str) -> Client {
        Client {
            address: [127, 0, 0, address].into(),
            browser: (!browser.is_empty()).then(|| blake3::hash(browser.as_bytes())),
        }
    }

    #[test]
    fn a_browser_s_limit_spares_its_lab_and_both_pass_with_the_minute() {
        let (queue, start) = (Queue::new(vec![()], SMALL), Instant::now());
        let ask = |address, browser, seconds| {
            queue
                .wait(
                    client(address, browser),
                    start + Duration::from_secs(seconds),
                )
                .err()
        };
        assert_eq!([ask(1, "a", 0), ask(1, "a", 10)], [None, None]);
        assert_eq!(ask(1, "a", 20), Some(Refusal::TooOften(41)));
        assert_eq!(
            [ask(1, "b", 20), ask(1, "", 20), ask(1, "", 20)],
            [None, None, None]
        );
        assert_eq!(
            [ask(1, "c", 30), ask(2, "c", 30)],
            [Some(Refusal::TooOften(31)), None]
        );
        assert_eq!(ask(1, "a", 60), None);
    }

    #[test]
    fn those_who_wait_know_their_place_go_in_order_and_are_few() {
        let (queue, now) = (Queue::new(vec![()], SMALL), Instant::now());
        let order = Mutex::new(Vec::new());
        std::thread::scope(|scope| {
            let first = queue.wait(client(1, "a"), now).unwrap();
            let mut refusals = vec![queue.wait(client(1, "a"), now).err()];
            for (place, address, browser) in [(1, 1, "b"), (2, 1, "c"), (3, 2, "d")] {
                let (queue, order) = (&queue, &order);
                scope.spawn(move || {
                    let _turn = queue.wait(client(address, browser), now).unwrap();
                    order.lock().unwrap().push(browser);
                });
                while queue.place(&client(address, browser)) != Some(place) {
                    std::thread::yield_now();
                }
                if place > 1 {
                    refusals.push(queue.wait(client(2 * address - 1, "e"), now).err());
                }
            }
            let busy = queue.busy();
            drop(first);
            assert_eq!(busy, 1);
            assert_eq!(
                refusals,
                [Refusal::Busy, Refusal::Full, Refusal::Full].map(Some)
            );
        });
        assert_eq!(*order.lock().unwrap(), ["b", "c", "d"]);
    }
}

//! Whose turn it is, and who has asked too often.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const MINUTE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy)]
pub struct QueueLimits {
    pub waiting: usize,
    /// Less than all, so that one address cannot shut the others out.
    pub waiting_by_address: usize,
    pub a_minute_by_browser: usize,
    /// A whole lab may be behind one.
    pub a_minute_by_address: usize,
}

pub const LIMITS: QueueLimits = QueueLimits {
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
    pub job: Job,
}

/// Each kind has its own count of requests a minute, so that playing leaves a student all their checks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Check,
    /// One line typed to a program.
    Run,
    /// Work on files, with no build.
    Files,
}

impl Job {
    /// How many may be asked for in place of one check.
    fn allowance(self) -> usize {
        match self {
            Self::Check => 1,
            Self::Run | Self::Files => 10,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Rejection {
    Full,
    /// With the seconds to wait.
    TooOften(u64),
    /// This browser's last job of the kind is not over.
    Busy,
}

/// Lends a few workers, first come first served.
pub struct WorkerQueue<W> {
    workers: Vec<W>,
    limits: QueueLimits,
    state: Mutex<QueueState>,
    moved: Condvar,
}

struct QueueState {
    /// Whom each worker serves.
    served: Vec<Option<Client>>,
    /// Each with its ticket.
    waiting: VecDeque<(u64, Client)>,
    /// Those admitted within the last minute.
    recent: VecDeque<(Instant, Client)>,
    tickets: u64,
}

/// A worker, which goes back when this is dropped.
pub struct WorkerGuard<'a, W> {
    queue: &'a WorkerQueue<W>,
    worker: usize,
}

impl<W> WorkerQueue<W> {
    pub fn new(workers: Vec<W>, limits: QueueLimits) -> Self {
        let state = QueueState {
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

    fn state(&self) -> MutexGuard<'_, QueueState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Refuses at once, or waits for a worker.
    pub fn wait(&self, client: Client, now: Instant) -> Result<WorkerGuard<'_, W>, Rejection> {
        let mut state = self.state();
        state.admit(&client, self.limits, now)?;
        state.tickets += 1;
        let ticket = state.tickets;
        state.recent.push_back((now, client.clone()));
        state.waiting.push_back((ticket, client));
        let must_wait = |state: &mut QueueState| {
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
        Ok(WorkerGuard {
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

impl QueueState {
    fn admit(
        &mut self,
        client: &Client,
        limits: QueueLimits,
        now: Instant,
    ) -> Result<(), Rejection> {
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
            return Err(Rejection::Busy);
        }
        let is_alike = |other: &Client| is_address(other) && other.job == client.job;
        let allowance = client.job.allowance();
        self.check_rate(is_browser, allowance * limits.a_minute_by_browser, now)?;
        self.check_rate(is_alike, allowance * limits.a_minute_by_address, now)?;
        let from_there = self
            .waiting
            .iter()
            .filter(|(_, other)| is_address(other))
            .count();
        if self.waiting.len() >= limits.waiting || from_there >= limits.waiting_by_address {
            return Err(Rejection::Full);
        }
        Ok(())
    }

    fn check_rate(
        &self,
        is_same: impl Fn(&Client) -> bool,
        most: usize,
        now: Instant,
    ) -> Result<(), Rejection> {
        let mut latest_first = self.recent.iter().rev().filter(|(_, other)| is_same(other));
        match latest_first.nth(most - 1) {
            Some((at, _)) => {
                let left = MINUTE.saturating_sub(now.duration_since(*at));
                Err(Rejection::TooOften(left.as_secs() + 1))
            }
            None => Ok(()),
        }
    }
}

impl<W> WorkerGuard<'_, W> {
    pub fn worker(&self) -> &W {
        &self.queue.workers[self.worker]
    }
}

impl<W> Drop for WorkerGuard<'_, W> {
    fn drop(&mut self) {
        self.queue.state().served[self.worker] = None;
        self.queue.moved.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: QueueLimits = QueueLimits {
        waiting: 3,
        waiting_by_address: 2,
        a_minute_by_browser: 2,
        a_minute_by_address: 5,
    };

    fn client(address: u8, browser: &str) -> Client {
        Client {
            address: [127, 0, 0, address].into(),
            browser: (!browser.is_empty()).then(|| blake3::hash(browser.as_bytes())),
            job: Job::Check,
        }
    }

    #[test]
    fn lines_typed_are_limited_apart_from_checks() {
        let (queue, now) = (WorkerQueue::new(vec![()], SMALL), Instant::now());
        let admitted = |job| {
            let ask = |_: &_| {
                queue
                    .wait(
                        Client {
                            job,
                            ..client(1, "a")
                        },
                        now,
                    )
                    .is_ok()
            };
            (0..100).filter(ask).count()
        };
        assert_eq!([Job::Run, Job::Check].map(admitted), [20, 2]);
    }

    #[test]
    fn a_browser_s_limit_spares_its_lab_and_both_pass_with_the_minute() {
        let (queue, start) = (WorkerQueue::new(vec![()], SMALL), Instant::now());
        let ask = |address, browser, seconds| {
            queue
                .wait(
                    client(address, browser),
                    start + Duration::from_secs(seconds),
                )
                .err()
        };
        assert_eq!([ask(1, "a", 0), ask(1, "a", 10)], [None, None]);
        assert_eq!(ask(1, "a", 20), Some(Rejection::TooOften(41)));
        assert_eq!(
            [ask(1, "b", 20), ask(1, "", 20), ask(1, "", 20)],
            [None, None, None]
        );
        assert_eq!(
            [ask(1, "c", 30), ask(2, "c", 30)],
            [Some(Rejection::TooOften(31)), None]
        );
        assert_eq!(ask(1, "a", 60), None);
    }

    #[test]
    fn those_who_wait_know_their_place_go_in_order_and_are_few() {
        let (queue, now) = (WorkerQueue::new(vec![()], SMALL), Instant::now());
        let order = Mutex::new(Vec::new());
        std::thread::scope(|scope| {
            let first = queue.wait(client(1, "a"), now).unwrap();
            let mut rejections = vec![queue.wait(client(1, "a"), now).err()];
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
                    rejections.push(queue.wait(client(2 * address - 1, "e"), now).err());
                }
            }
            let busy = queue.busy();
            drop(first);
            assert_eq!(busy, 1);
            assert_eq!(
                rejections,
                [Rejection::Busy, Rejection::Full, Rejection::Full].map(Some)
            );
        });
        assert_eq!(*order.lock().unwrap(), ["b", "c", "d"]);
    }
}

//! The functions by which a referee runs the program. See `docs/referee-functions.md`.

use rhai::{Array, Dynamic, Engine, EvalAltResult, Map, Position};

use super::host::{Host, Interruption, MAX_RUNS, MAX_TURNS, Ruling, SharedHost};
use super::text::{Fallible, refusal};
use crate::grade::judge::closing;
use crate::model::launch::{MAX_PINNED, Setup, check_line};
use crate::model::outcome::{Fact, Status};
use crate::run::{Input, Record, RunState};
use crate::text::dialogue::as_seen;
use crate::text::stray_byte;

/// One run of the program, as a script holds it.
#[derive(Clone)]
pub struct RunHandle {
    pub host: SharedHost,
    pub index: usize,
}

pub fn register(engine: &mut Engine, host: &SharedHost) {
    let [first, second, third] = [(); 3].map(|()| host.clone());
    engine.register_type_with_name::<RunHandle>("Run");
    engine.register_fn("start", move || start(&first, Map::new()));
    engine.register_fn("start", move |seed: i64| {
        start(&second, [("seed".into(), seed.into())].into())
    });
    engine.register_fn("start", move |options: Map| start(&third, options));
    engine.register_fn("send", |run: &mut RunHandle, line: Dynamic| {
        run.enter(Input::Line(line.to_string()))
    });
    engine.register_fn("press", |run: &mut RunHandle, keys: &str| {
        run.enter(Input::Keys(keys.to_owned()))
    });
    engine.register_fn("end_input", |run: &mut RunHandle| run.enter(Input::End));
    engine.register_fn("finish", RunHandle::finish);
    engine.register_fn("stop", |run: &mut RunHandle| {
        run.guard(|host| Ok(host.stop(run.index)?))
    });
    engine.register_get("output", |run: &mut RunHandle| run.output());
    engine.register_get("waiting", |run: &mut RunHandle| {
        run.host.borrow().is_live(run.index)
    });
    engine.register_get("crashed", |run: &mut RunHandle| run.has_crashed());
    engine.register_get("ended", |run: &mut RunHandle| run.has_ended());
    engine.register_get("transcript", |run: &mut RunHandle| {
        let host = run.host.borrow();
        let turns = host.turns(run.index).iter();
        turns
            .map(|turn| for_script(&turn.output) + "\n")
            .collect::<String>()
    });
    engine.register_fn("again", |run: &mut RunHandle| run.again(None));
    engine.register_fn("again", |run: &mut RunHandle, seed: i64| {
        run.again(Some(seed))
    });
    engine.register_fn("decline", RunHandle::decline);
}

/// With one character for each stray byte, as a script's expressions count on.
fn for_script(output: &str) -> String {
    stray_byte::untagged(&as_seen(output))
}

fn start(host: &SharedHost, mut options: Map) -> Fallible<RunHandle> {
    let probe = options.remove("probe").unwrap_or(Dynamic::FALSE);
    let is_probe = probe.as_bool().map_err(|_| "`probe` takes true or false")?;
    let setup = setup(&host.borrow(), &options)?;
    launch(host, setup, is_probe)
}

fn launch(host: &SharedHost, setup: Setup, is_probe: bool) -> Fallible<RunHandle> {
    let mut run = RunHandle {
        host: host.clone(),
        index: 0,
    };
    run.index = run.guard(|host| host.start(setup))?;
    if is_probe {
        host.borrow_mut().probes.insert(run.index);
    }
    Ok(run)
}

pub fn setup(host: &Host, options: &Map) -> Fallible<Setup> {
    if host.run_count() >= MAX_RUNS {
        return Err(format!("a referee may start the program {MAX_RUNS} times").into());
    }
    let mut setup = host.setup.clone();
    for (key, value) in options {
        let list = || {
            value
                .clone()
                .try_cast::<Array>()
                .ok_or(format!("`{key}` takes an array"))
        };
        match key.as_str() {
            "seed" => {
                setup.seed = super::nth_seed(
                    host.setup.seed,
                    value.as_int().map_err(|_| "`seed` takes an integer")? as u64,
                )
            }
            "args" => {
                setup.args = list()?
                    .iter()
                    .map(|arg| arg.to_string().replace('\0', ""))
                    .collect()
            }
            "rand" => setup.rand = pinned_draws(value)?,
            _ => {
                let known = "seed, rand, args and probe";
                return Err(format!("unknown option `{key}`: there are {known}").into());
            }
        }
    }
    Ok(setup)
}

pub fn pinned_draws(list: &Dynamic) -> Result<Vec<u32>, String> {
    let refusal = || format!("`rand` takes up to {MAX_PINNED} integers from 0 to RAND_MAX");
    let list = list.as_array_ref().map_err(|_| refusal())?;
    let mut draws = Vec::new();
    for draw in list.iter() {
        match draw.as_int() {
            Ok(draw @ 0..=0x7fff_ffff) if draws.len() < MAX_PINNED => draws.push(draw as u32),
            _ => return Err(refusal()),
        }
    }
    Ok(draws)
}

impl RunHandle {
    /// Ends the script, beyond the reach of its `try`, when it is not the script that failed.
    fn guard<T>(&self, action: impl FnOnce(&mut Host) -> Result<T, Interruption>) -> Fallible<T> {
        let mut host = self.host.borrow_mut();
        if host.turns_played >= MAX_TURNS {
            return Err(format!("a referee may play {MAX_TURNS} turns").into());
        }
        action(&mut host).map_err(|interruption| {
            host.interruption = Some(interruption);
            Box::new(EvalAltResult::ErrorTerminated(
                Dynamic::UNIT,
                Position::NONE,
            ))
        })
    }

    pub fn has_crashed(&self) -> bool {
        self.host
            .borrow()
            .record(self.index)
            .is_some_and(Record::died)
    }

    fn has_ended(&self) -> bool {
        let host = self.host.borrow();
        let record = host.record(self.index);
        record.is_some_and(|record| record.state != RunState::Waiting && !record.died())
    }

    /// A probe that is given the same inputs, under the same seed or another.
    fn again(&self, seed: Option<i64>) -> Fallible<Self> {
        let host = self.host.borrow();
        let options = Map::from_iter(seed.map(|seed| ("seed".into(), seed.into())));
        let reseeded = setup(&host, &options)?;
        let mut setup = host.setups[self.index].clone();
        if seed.is_some() {
            setup.seed = reseeded.seed;
        }
        let turns = host.turns(self.index).iter();
        let inputs: Vec<_> = turns.filter_map(|turn| turn.input.clone()).collect();
        drop(host);
        let mut probe = launch(&self.host, setup, true)?;
        for input in inputs {
            probe.enter(input)?;
        }
        Ok(probe)
    }

    /// Turns down what a waiting program offers, and returns what it then says; `()` if no usual
    /// answer ends it. Each answer is tried on a probe first, since a wrong one may start a new game.
    fn decline(&mut self) -> Fallible<Dynamic> {
        if !self.host.borrow().is_live(self.index) {
            return Ok("".into());
        }
        loop {
            let Some((answer, others)) = self.host.borrow().refusals.split_first() else {
                return Ok(Dynamic::UNIT);
            };
            let refusal = Input::Line((*answer).to_owned());
            let mut probe = self.again(None)?;
            probe.enter(refusal.clone())?;
            probe.guard(|host| Ok(host.stop(probe.index)?))?;
            if probe.has_ended() {
                return self.enter(refusal).map(Dynamic::from);
            }
            let mut host = self.host.borrow_mut();
            // The runs that may hit a limit are few, and the script needs the rest.
            let hit_limit = host.record(probe.index).is_some_and(Record::hit_limit);
            host.refusals = if hit_limit { &[] } else { others };
        }
    }

    pub fn output(&self) -> String {
        let host = self.host.borrow();
        for_script(
            host.turns(self.index)
                .last()
                .map_or("", |turn| &turn.output),
        )
    }

    fn enter(&mut self, input: Input) -> Fallible<String> {
        if let Input::Line(text) | Input::Keys(text) = &input {
            check_line(text).map_err(refusal)?;
        }
        let sent = self.guard(|host| Ok(host.drive(self.index, |session| session.send(input))?))?;
        Ok(sent.map(|()| self.output()).unwrap_or_default())
    }

    /// The last thing that the program said, without a closing prompt; `()` if it will not end.
    fn finish(&mut self) -> Fallible<Dynamic> {
        let said = self.output();
        let pressed = self.guard(|host| Ok(host.drive(self.index, closing::press_enter)?))?;
        if pressed == Some(false)
            || self
                .host
                .borrow()
                .record(self.index)
                .is_none_or(|record| record.state == RunState::Waiting || record.died())
        {
            return Ok(Dynamic::UNIT);
        }
        if pressed.is_some() {
            let note = Ruling {
                keeps: 0.0,
                check: 0,
                status: Status::Skipped,
                finding: Some(Fact::ClosingWait.into()),
                run: None,
            };
            self.host.borrow_mut().decisions.push(note);
        }
        Ok(closing::without_request(&said, pressed.is_some())
            .unwrap_or(said)
            .into())
    }
}

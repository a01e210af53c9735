//! The functions by which a referee runs the program and gives its verdicts. See `docs/referees.md`.

use std::cell::RefCell;
use std::rc::Rc;

use rand::RngExt;
use rhai::{Array, Dynamic, Engine, EvalAltResult, Map, Position};

use super::host::{Decision, Host, Interruption, MAX_RUNS, MAX_TURNS};
use super::text::{Fallible, pattern, refusal};
use crate::dialogue::{Mode, Template, Variables, as_seen};
use crate::judge::closing;
use crate::launch::{MAX_PINNED, Setup, check_line};
use crate::messages::{Args, Text};
use crate::outcome::{Fact, Finding, Kind, Status, UNNAMED_OBJECTION};
use crate::run::{Input, State};
use crate::spec::{Case, Script, script, typeable};

const MAX_DECISIONS: usize = 10_000;
/// Of the text that a script attaches to a finding.
const MAX_CODE: usize = 60;

type Shared = Rc<RefCell<Host>>;

/// One run of the program, as a script holds it.
#[derive(Clone)]
struct Run {
    host: Shared,
    index: usize,
}

pub fn register(engine: &mut Engine, host: &Shared) {
    register_runs(engine, host);
    register_verdicts(engine, host);
    let shared = host.clone();
    engine.register_fn("draw", move |low: i64, high: i64| -> Fallible<i64> {
        if low > high {
            Err("draw: the range is empty".into())
        } else {
            Ok(shared.borrow_mut().random.random_range(low..=high))
        }
    });
    let shared = host.clone();
    engine.register_fn("setting", move |name: &str| -> Fallible<Dynamic> {
        match shared.borrow().settings.get(name) {
            Some(value) => Ok(script::setting(value)),
            None => Err(format!("the scenario has no setting `{name}`").into()),
        }
    });
}

fn register_runs(engine: &mut Engine, host: &Shared) {
    let [first, second, third] = [(); 3].map(|()| host.clone());
    engine.register_type_with_name::<Run>("Run");
    engine.register_fn("start", move || start(&first, &Map::new()));
    engine.register_fn("start", move |seed: i64| {
        start(&second, &[("seed".into(), seed.into())].into())
    });
    engine.register_fn("start", move |options: Map| start(&third, &options));
    engine.register_fn("send", |run: &mut Run, line: Dynamic| {
        run.enter(Input::Line(line.to_string()))
    });
    engine.register_fn("press", |run: &mut Run, keys: &str| {
        run.enter(Input::Keys(keys.to_owned()))
    });
    engine.register_fn("end_input", |run: &mut Run| run.enter(Input::End));
    engine.register_fn("finish", Run::finish);
    engine.register_fn("stop", |run: &mut Run| {
        run.guard(|host| Ok(host.stop(run.index)?))
    });
    engine.register_get("output", |run: &mut Run| run.output());
    engine.register_get("waiting", |run: &mut Run| {
        run.host.borrow().is_live(run.index)
    });
    engine.register_get("crashed", |run: &mut Run| {
        run.host
            .borrow()
            .record(run.index)
            .is_some_and(crate::run::Record::died)
    });
    engine.register_get("ended", |run: &mut Run| {
        run.host
            .borrow()
            .record(run.index)
            .is_some_and(|record| record.state != State::Waiting && !record.died())
    });
}

fn register_verdicts(engine: &mut Engine, host: &Shared) {
    for (name, status) in [
        ("fail", Status::Failed),
        ("review", Status::Review),
        ("note", Status::Skipped),
    ] {
        let shared = host.clone();
        engine.register_fn(name, move |check: &str, reason: Map| {
            decide(&shared, check, status, Some(&reason), None)
        });
        engine.register_fn(name, move |check: &str, reason: Map, run: Run| {
            decide(&run.host, check, status, Some(&reason), Some(&run))
        });
    }
    let [first, second, third] = [(); 3].map(|()| host.clone());
    engine.register_fn("pass", move |check: &str| {
        decide(&first, check, Status::Passed, None, None)
    });
    engine.register_fn("pass", |check: &str, run: Run| {
        decide(&run.host, check, Status::Passed, None, Some(&run))
    });
    engine.register_fn("fail", |check: &str, run: Run| {
        decide(&run.host, check, Status::Failed, None, Some(&run))
    });
    engine.register_fn("objected", move |check: &str| -> Fallible<bool> {
        let host = second.borrow();
        let check = check_index(&host, check)?;
        Ok(host
            .decisions
            .iter()
            .any(|decision| decision.check == check && decision.status > Status::Passed))
    });
    engine.register_fn(
        "expect_dialogue",
        move |check: &str, text: &str, options: Map| -> Fallible<()> {
            let mut host = third.borrow_mut();
            let (check, setup) = (check_index(&host, check)?, setup(&host, &options)?);
            let dialogue = Template::parse(text)
                .and_then(|template| template.fill(&Variables::new()))
                .and_then(typeable);
            let case = Case::new(
                String::new(),
                setup.args.clone(),
                Script::Dialogue(dialogue.map_err(refusal)?),
            );
            host.dialogues.push((check, case, setup));
            Ok(())
        },
    );
}

fn start(host: &Shared, options: &Map) -> Fallible<Run> {
    let setup = setup(&host.borrow(), options)?;
    let mut run = Run {
        host: host.clone(),
        index: 0,
    };
    run.index = run.guard(|host| host.start(setup))?;
    Ok(run)
}

fn setup(host: &Host, options: &Map) -> Fallible<Setup> {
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
                setup.seed =
                    host.nth_seed(value.as_int().map_err(|_| "`seed` takes an integer")? as u64)
            }
            "args" => {
                setup.args = list()?
                    .iter()
                    .map(|arg| arg.to_string().replace('\0', ""))
                    .collect()
            }
            "rand" => {
                let draw =
                    |draw: &Dynamic| u32::try_from(i32::try_from(draw.as_int().ok()?).ok()?).ok();
                let draws = list()?
                    .iter()
                    .map(draw)
                    .collect::<Option<Vec<_>>>()
                    .filter(|draws| draws.len() <= MAX_PINNED);
                setup.rand = draws.ok_or(format!(
                    "`rand` takes up to {MAX_PINNED} integers from 0 to RAND_MAX"
                ))?;
            }
            _ => {
                return Err(
                    format!("unknown option `{key}`: there are seed, rand and args").into(),
                );
            }
        }
    }
    Ok(setup)
}

impl Run {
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

    fn output(&self) -> String {
        let host = self.host.borrow();
        as_seen(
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
                .is_none_or(|record| record.state == State::Waiting || record.died())
        {
            return Ok(Dynamic::UNIT);
        }
        if pressed.is_some() {
            let note = Decision {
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

fn check_index(host: &Host, check: &str) -> Fallible<usize> {
    let unknown = || {
        format!(
            "the scenario has no check `{check}`: there are {}",
            host.checks.join(", ")
        )
        .into()
    };
    host.checks
        .iter()
        .position(|known| known == check)
        .ok_or_else(unknown)
}

fn decide(
    host: &Shared,
    check: &str,
    status: Status,
    reason: Option<&Map>,
    run: Option<&Run>,
) -> Fallible<()> {
    let finding = reason
        .map(|reason| finding(status, reason, run))
        .transpose()?;
    let mut host = host.borrow_mut();
    let check = check_index(&host, check)?;
    let run = run.map(|run| (run.index, host.turns(run.index).len().saturating_sub(1)));
    if host.decisions.len() >= MAX_DECISIONS {
        return Err(format!("a referee may give {MAX_DECISIONS} verdicts").into());
    }
    host.decisions.push(Decision {
        check,
        status,
        finding,
        run,
    });
    Ok(())
}

fn finding(status: Status, reason: &Map, run: Option<&Run>) -> Fallible<Finding> {
    const KEYS: &[&str] = &[
        "code", "fr", "en", "kind", "detail", "expected", "actual", "args",
    ];
    if let Some(key) = reason.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!(
            "unknown key `{key}` in a reason: there are {}",
            KEYS.join(", ")
        )
        .into());
    }
    let field = |key: &str| reason.get(key).map(Dynamic::to_string);
    let text = match (field("fr"), field("en")) {
        (Some(fr), Some(en)) => Text::Both { fr, en },
        (fr, en) => Text::Single(fr.or(en).ok_or("a reason needs `fr` or `en`")?),
    };
    let kind = match (status, field("kind").as_deref()) {
        (Status::Skipped, _) => Kind::Note,
        (Status::Review, _) => Kind::Unclear,
        (_, None | Some("wrong-output")) => Kind::WrongOutput,
        (_, Some("wants-input")) => Kind::WantsInput,
        (_, Some("ended-early")) => Kind::EndedEarly,
        (_, Some(other)) => {
            return Err(format!(
                "unknown kind `{other}`: there are wrong-output, wants-input and ended-early"
            )
            .into());
        }
    };
    let code = crate::outcome::excerpt(
        &field("code").unwrap_or(UNNAMED_OBJECTION.to_owned()),
        MAX_CODE,
    );
    let mut args = Args::new();
    for (name, value) in reason
        .get("args")
        .and_then(|args| args.clone().try_cast::<Map>())
        .into_iter()
        .flatten()
        .take(20)
    {
        let value = value.as_int().map_or_else(
            |_| crate::outcome::excerpt(&value.to_string(), 200).into(),
            serde_json::Value::from,
        );
        args.insert(name.to_string(), value);
    }
    let objection = Fact::Objection {
        kind,
        code,
        args,
        text,
    };
    let mut finding = objection.with_detail(&field("detail").unwrap_or_default());
    if let (Some(expected), Some(actual)) =
        (field("expected"), field("actual").or(run.map(Run::output)))
    {
        finding = finding.with_diff(pattern(&expected)?.compare(&actual, Mode::Tolerant).diff);
    }
    Ok(finding)
}

//! Joins a student's Rust in a build for `calls`, and writes on the channel that src/lang/calls/mod.rs describes.
//! It is compiled once for a class, but for its generic functions, which are therefore short.

use std::fmt::{self, Debug, Write as _};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write as _};
use std::{any, panic, process};

const MAX_VALUE: usize = 4 << 20;
/// Past this, a value is not written a second time to learn its precision.
const SHORT_VALUE: usize = 1 << 16;

/// One line of the channel. Left unfinished, it says that the value is too large.
struct Line {
    channel: BufWriter<File>,
    text: String,
}

impl Line {
    fn open(tag: &str) -> Line {
        let mut options = OpenOptions::new();
        let mut file = options
            .create(true)
            .append(true)
            .open(".bareme-answer")
            .unwrap();
        file.write_all([tag, " "].concat().as_bytes()).unwrap();
        Line {
            channel: BufWriter::new(file),
            text: String::new(),
        }
    }

    fn close(mut self) -> String {
        self.channel.write_all(b"\n").unwrap();
        self.text
    }
}

impl fmt::Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        self.channel
            .write_all(text.replace('\n', " ").as_bytes())
            .unwrap();
        if self.text.len() > MAX_VALUE {
            self.channel.flush().unwrap();
            process::exit(0);
        }
        Ok(())
    }
}

pub fn case() -> usize {
    fs::read_to_string(".bareme-case").unwrap().parse().unwrap()
}

fn tell(tag: &str, text: &str) {
    let mut line = Line::open(tag);
    line.write_str(text).unwrap();
    line.close();
}

pub fn mark_output(is_watched: bool) {
    if is_watched {
        io::stdout().write_all(b"\x1e\x1f\x1e").unwrap();
        io::stdout().flush().unwrap();
    }
}

/// Returns what it wrote.
pub fn tell_value<T: Debug + ?Sized>(tag: &str, value: &T) -> String {
    tell_of_type(tag, &value, any::type_name::<T>())
}

fn tell_of_type(tag: &str, value: &dyn Debug, name: &str) -> String {
    let mut line = Line::open(tag);
    fmt::write(&mut line, format_args!("{:?}", value)).ok();
    let text = line.close();
    if name == "()" {
        tell("void", "");
    }
    if name.contains("f32")
        || (text.len() < SHORT_VALUE && text.contains('.') && has_single(value, &text))
    {
        tell("single", "");
    }
    text
}

/// With all its digits, an `f32` is not the number that its shortest form would be as an `f64`.
fn has_single(value: &dyn Debug, text: &str) -> bool {
    let numbers = |text: &str| -> Vec<f64> {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '.' && c != '-');
        words.filter_map(|word| word.parse().ok()).collect()
    };
    let exact = numbers(&fmt::format(format_args!("{:.60?}", value)));
    let mut pairs = numbers(text).into_iter().zip(exact);
    pairs.any(|(short, exact)| short != exact && f64::from(short as f32) == exact)
}

/// Lets `Err(..)` or `vec![]` take the type of the call.
pub fn of_one_type<T: ?Sized>(_: &T, _: &T) {}

/// A method that takes `&Pair` is found before one that takes `&&Pair`, where it applies.
pub struct Pair<'a, T: ?Sized>(pub &'a T, pub &'a T);

pub trait ByEquality {
    fn bareme_differ(&self) -> bool;
}

impl<'a, T: PartialEq + ?Sized> ByEquality for Pair<'a, T> {
    fn bareme_differ(&self) -> bool {
        self.0 != self.1
    }
}

pub trait WithoutEquality {
    fn bareme_differ(&self) -> bool {
        false
    }
}

impl<'a, 'b, T: ?Sized> WithoutEquality for &'b Pair<'a, T> {}

/// A `Debug` that leaves fields out must not make two values the same.
pub fn cross_check(value: String, expected: String, differ: &dyn Fn() -> bool) {
    if value == expected
        && !value.contains("NaN")
        && panic::catch_unwind(panic::AssertUnwindSafe(differ)).unwrap_or(false)
    {
        tell("unequal", "");
    }
}

/// `todo!()` is no answer, even where a panic is.
pub fn expect_panic<F: FnOnce()>(is_watched: bool, call: F) {
    let mut call = Some(call);
    tell_panic(is_watched, &mut || call.take().unwrap()());
}

fn tell_panic(is_watched: bool, call: &mut dyn FnMut()) {
    if let Err(cause) = panic::catch_unwind(panic::AssertUnwindSafe(call)) {
        let formatted = cause.downcast_ref::<String>().map(|text| &**text);
        let message = formatted
            .or(cause.downcast_ref::<&str>().cloned())
            .unwrap_or("");
        if message.starts_with("not yet implemented") || message.starts_with("not implemented") {
            panic::resume_unwind(cause);
        }
        mark_output(is_watched);
        tell("raised", "panic");
    }
}

/// Before anything is dropped, which for a long list would overflow the stack.
pub fn finish() {
    tell("done", "");
    io::stdout().flush().ok();
    process::exit(0)
}

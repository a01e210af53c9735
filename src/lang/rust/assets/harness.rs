// Follows a student's Rust in a build for function tests. Its other half is src/judge/functions/answer.rs.

macro_rules! bareme_show {
    ($value:expr) => {{
        #[allow(unused_imports)]
        use crate::bareme::{ByDebug, ByName};
        (&crate::bareme::Operand($value)).show()
    }};
}

macro_rules! bareme_compare {
    ($expression:expr, $left:expr, $sign:tt, $right:expr) => {
        match (&$left, &$right) {
            (left, right) => {
                if !(*left $sign *right) {
                    let sides = [bareme_show!(left), bareme_show!(right)];
                    crate::bareme::fail($expression, &sides);
                }
            }
        }
    };
}

macro_rules! assert {
    ($condition:expr $(, $($message:tt)*)?) => {
        if !$condition {
            crate::bareme::fail(::std::stringify!($condition), &[]);
        }
    };
}

macro_rules! assert_eq {
    ($left:expr, $right:expr $(, $($message:tt)*)?) => {
        bareme_compare!(::std::stringify!($left == $right), $left, ==, $right)
    };
}

macro_rules! assert_ne {
    ($left:expr, $right:expr $(, $($message:tt)*)?) => {
        bareme_compare!(::std::stringify!($left != $right), $left, !=, $right)
    };
}

mod bareme {
    use std::fmt::Debug;
    use std::fs::{self, File, OpenOptions};
    use std::io::Write;
    use std::sync::Mutex;

    static CHANNEL: Mutex<Option<File>> = Mutex::new(None);

    /// Opens the channel, and returns the number of the case to run.
    pub fn start() -> usize {
        let mut options = OpenOptions::new();
        let channel = options.create(true).append(true).open(".bareme-answer");
        *CHANNEL.lock().unwrap() = channel.ok();
        fs::read_to_string(".bareme-case").unwrap().parse().unwrap()
    }

    pub fn tell(tag: &str, text: &str) {
        if let Some(channel) = &mut *CHANNEL.lock().unwrap() {
            ::std::writeln!(channel, "{} {}", tag, text.replace('\n', " ")).ok();
        }
    }

    pub fn tell_value<T: Debug>(tag: &str, value: &T) {
        tell(tag, &::std::format!("{:?}", value));
    }

    /// Lets `Err(..)` or `vec![]` take the type of the call.
    pub fn of_one_type<T>(_: &T, _: &T) {}

    pub fn fail(expression: &str, sides: &[String]) -> ! {
        tell("assertion", expression);
        for (tag, side) in ["left", "right"].iter().zip(sides) {
            tell(tag, side);
        }
        ::std::panic!("{}", expression)
    }

    pub fn expect_panic(case: fn()) {
        if let Err(cause) = ::std::panic::catch_unwind(case) {
            let formatted = cause.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or(cause.downcast_ref::<&str>().copied());
            tell("raised", "panic");
            tell("message", message.unwrap_or(""));
        }
    }

    /// What a test may return.
    pub trait Outcome {
        fn conclude(self);
    }

    impl Outcome for () {
        fn conclude(self) {}
    }

    impl<T, E: Debug> Outcome for Result<T, E> {
        fn conclude(self) {
            self.unwrap();
        }
    }

    /// A method that takes `&Operand` is found before one that takes `&&Operand`, where it applies.
    pub struct Operand<'a, T: ?Sized>(pub &'a T);

    pub trait ByDebug {
        fn show(&self) -> String;
    }

    impl<T: Debug + ?Sized> ByDebug for Operand<'_, T> {
        fn show(&self) -> String {
            ::std::format!("{:?}", self.0)
        }
    }

    pub trait ByName {
        fn show(&self) -> String;
    }

    impl<T: ?Sized> ByName for &Operand<'_, T> {
        fn show(&self) -> String {
            "<object>".to_owned()
        }
    }
}

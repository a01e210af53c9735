// Joins the crate of a teacher's tests. Its other half is `lang/rust/libtest`.

#[doc(hidden)]
pub mod bareme_libtest {
    pub static SECRET: ::std::sync::Mutex<Vec<u8>> = ::std::sync::Mutex::new(Vec::new());

    /// A method that takes `&Operand` is found before one that takes `&&Operand`, where it applies.
    pub struct Operand<'a, T: ?Sized + 'a>(pub &'a T);

    pub trait ByDebug {
        fn bareme_show(&self) -> String;
    }

    impl<'a, T: ::std::fmt::Debug + ?Sized> ByDebug for Operand<'a, T> {
        fn bareme_show(&self) -> String {
            ::std::format!("{:?}", self.0)
        }
    }

    pub trait ByName {
        fn bareme_show(&self) -> String;
    }

    impl<'a, 'b, T: ?Sized> ByName for &'b Operand<'a, T> {
        fn bareme_show(&self) -> String {
            "<object>".to_owned()
        }
    }
}

/// Tests run in the order of their names, so this comes before any of the student's code.
#[test]
#[allow(non_snake_case)]
fn A0_bareme() {
    let secret = ::std::fs::read(".bareme-request").unwrap();
    ::std::fs::remove_file(".bareme-request").unwrap();
    *bareme_libtest::SECRET.lock().unwrap() = secret;
}

/// And this comes last. It must fail, and the count of failures that follows its words is the true one.
#[test]
fn zzzz_bareme() {
    let secret = bareme_libtest::SECRET.lock().unwrap().clone();
    let secret = ::std::string::String::from_utf8_lossy(&secret);
    ::std::println!("{}", secret);
    ::std::panic!("bareme canary");
}

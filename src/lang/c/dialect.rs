//! What differs between C and C++.

use super::{CGrammar, CppGrammar, profile};
use crate::lang::Profile;
use crate::lang::syntax::Grammar;
use crate::model::source::extension_of;

pub struct Dialect {
    pub is_cpp: bool,
    pub profile: &'static Profile,
    /// The variable that names its compiler, and the names to try otherwise.
    pub compiler_variable: &'static str,
    pub compilers: [&'static str; 3],
    /// What follows `-x`.
    pub compiler_language: &'static str,
    /// Unless the spec names one.
    pub standard: &'static str,
    /// Flags of every build.
    pub flags: &'static [&'static str],
    pub grammar: &'static dyn Grammar,
    /// It needs the library that its compiler came with.
    pub right_program: &'static str,
}

pub static C: Dialect = Dialect {
    is_cpp: false,
    profile: &profile::C,
    compiler_variable: "CC",
    compilers: ["gcc", "cc", "clang"],
    compiler_language: "c",
    standard: "-std=gnu17",
    flags: &[],
    grammar: &CGrammar,
    right_program: "#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n",
};

pub static CPP: Dialect = Dialect {
    is_cpp: true,
    profile: &profile::CPP,
    compiler_variable: "CXX",
    compilers: ["g++", "c++", "clang++"],
    compiler_language: "c++",
    standard: "-std=gnu++17",
    // The containers of both standard libraries then check their indexes.
    flags: &[
        "-D_GLIBCXX_ASSERTIONS",
        "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST",
    ],
    grammar: &CppGrammar,
    right_program: "#include <iostream>\nint main() { std::cout << std::endl; }\n",
};

impl Dialect {
    pub fn as_static(&self) -> &'static Self {
        if self.is_cpp { &CPP } else { &C }
    }

    /// Whether a file is compiled, and not included.
    pub fn is_unit(&self, path: &str) -> bool {
        self.profile
            .layout
            .extensions
            .contains(&&*extension_of(path))
    }

    pub fn is_header(&self, path: &str) -> bool {
        self.profile
            .layout
            .headers
            .is_some_and(|headers| headers.holds(path))
    }
}
